#include <algorithm>
#include <array>
#include <cmath>

#include <horo/experiments/report/contours.hpp>

namespace horo {
namespace {

constexpr double nodes_per_unit = (HeightGrid::side - 1) / 2.0;

// Smooths along the rows with a normal kernel, and transposes.
std::vector<double> blurred_and_transposed(const std::vector<double>& counts) {
  constexpr Index side = HeightGrid::side;
  constexpr Index kernel_radius = 9;
  constexpr double deviation = 3;
  std::vector<double> result(counts.size());
  for (Index shift = -kernel_radius; shift <= kernel_radius; ++shift) {
    const double weight = std::exp(-static_cast<double>(shift * shift) / (2 * deviation * deviation));
    for (Index row = 0; row < side; ++row) {
      for (Index column = std::max<Index>(0, -shift); column < std::min(side, side - shift); ++column)
        result[column * side + row] += weight * counts[row * side + column + shift];
    }
  }
  return result;
}

}  // namespace

PlanePoint HeightGrid::position(Index node) {
  const auto [row, column] = std::div(node, side);
  return {static_cast<double>(column) / nodes_per_unit - 1, static_cast<double>(row) / nodes_per_unit - 1};
}

Index HeightGrid::nearest_node(PlanePoint point) {
  if (!(std::abs(point.real()) <= 1 && std::abs(point.imag()) <= 1)) return -1;
  return std::llround((point.imag() + 1) * nodes_per_unit) * side +
         std::llround((point.real() + 1) * nodes_per_unit);
}

HeightGrid HeightGrid::of_draws(const std::vector<PlanePoint>& draws, bool is_disk) {
  std::vector<double> counts(side * side);
  for (const PlanePoint draw : draws) {
    if (const Index node = nearest_node(draw); node >= 0) ++counts[node];
  }
  counts = blurred_and_transposed(blurred_and_transposed(counts));
  HeightGrid grid;
  for (Index node = 0; node < side * side; ++node) {
    if (counts[node] > 0 && (!is_disk || std::abs(position(node)) < 1.005))
      grid.heights[node] = std::log(counts[node]);
  }
  return grid;
}

double HeightGrid::at(PlanePoint point) const {
  const Index node = nearest_node(point);
  return node < 0 ? lowest : heights[node];
}

// A level crosses two or four sides of a cell, and the crossings pair up in their order around it.
std::vector<PlanePoint> HeightGrid::contour(double level) const {
  std::vector<PlanePoint> ends;
  for (Index node = 0; node < side * (side - 1); ++node) {
    if (node % side == side - 1) continue;
    const std::array corners{node, node + 1, node + side + 1, node + side, node};
    for (std::size_t i = 0; i < 4; ++i) {
      const double from = heights[corners.at(i)];
      const double to = heights[corners.at(i + 1)];
      if ((from > level) == (to > level)) continue;
      const PlanePoint start = position(corners.at(i));
      ends.push_back(start + (position(corners.at(i + 1)) - start) * ((level - from) / (to - from)));
    }
  }
  return ends;
}

}  // namespace horo
