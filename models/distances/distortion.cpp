#include <algorithm>
#include <cmath>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/distances/distortion.hpp>

namespace horo {
namespace {

// Calls visit(row, found, wanted) for each pair that has a distance.
template <class Visit>
void for_each_pair(const Tensor& points, const DistanceRows& rows, const Visit& visit) {
  constexpr Index pairs_per_block = Index{1} << 18;
  const PauseTape pause;
  const Tensor wide = cast(points, DType::float64);
  const Index nodes = points.rows();
  const Index block = divide_up(pairs_per_block, nodes);
  const auto* wanted = rows.table.data<const float>();
  for (Index first = 0; first < std::ssize(rows.sources); first += block) {
    const auto sources =
        std::span(rows.sources).subspan(first, std::min(block, std::ssize(rows.sources) - first));
    const Tensor distances =
        wide.manifold()->pairwise_distance(gather_rows(wide, sources), wide).to(Device::cpu);
    const auto* found = distances.data<const double>();
    for (Index row = first; row < first + std::ssize(sources); ++row) {
      for (Index node = 0; node < nodes; ++node, ++wanted, ++found) {
        if (*wanted > 0) visit(row, *found, *wanted);
      }
    }
  }
}

}  // namespace

Tensor mean_distortion(const Tensor& found, const Tensor& wanted, const Tensor& factor, double floor) {
  const Tensor counts = cast(wanted > 0.0, DType::float32);
  const Tensor weights = counts / clamp(wanted + (1 - counts), floor, INFINITY);
  return dot(reshape(abs(factor * found - cast(wanted, found.dtype())), {found.size()}),
             reshape(cast(weights, found.dtype()), {found.size()})) /
         cast(clamp(sum(counts), 1, INFINITY), found.dtype());
}

ItemScores distortion_scores(const Tensor& points, double factor, const DistanceRows& rows) {
  // Two points that coincide would make the worst distortion infinite.
  constexpr double least_ratio = 1e-12;
  std::vector<double> errors(rows.sources.size());
  double pairs = 0;
  double least = INFINITY;
  double most = least_ratio;
  for_each_pair(points, rows, [&](Index row, double found, double wanted) {
    const double ratio = found / wanted;
    errors[row] += std::abs(factor * ratio - 1);
    ++pairs;
    least = std::min(least, ratio);
    most = std::max(most, ratio);
  });
  const double mean = std::reduce(errors.begin(), errors.end()) / std::max(1.0, pairs);
  for (double& error : errors) error *= static_cast<double>(errors.size()) / std::max(1.0, pairs);
  return {{{"distortion", mean}, {"worst_distortion", std::max(1.0, most / std::max(least, least_ratio))}},
          {{"distortion", errors}}};
}

// The sum of |factor·r - 1| is least where 1 / factor is the median of the ratios, each weighted by itself.
BestFactor::BestFactor(const Tensor& points, const DistanceRows& rows) {
  std::vector<double> ratios;
  for_each_pair(points, rows, [&](Index /*row*/, double found, double wanted) {
    if (wanted >= training_floor) ratios.push_back(found / wanted);
  });
  double left = std::reduce(ratios.begin(), ratios.end()) / 2;
  if (!(left > 0)) return;
  auto first = ratios.begin();
  for (auto last = ratios.end(); last - first > 1;) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last);
    if (const double below = std::reduce(first, middle); below >= left) {
      last = middle;
    } else {
      left -= below;
      first = middle;
    }
  }
  factor = 1 / *first;
  distortion = std::transform_reduce(ratios.begin(), ratios.end(), 0.0, std::plus(),
                                     [&](double ratio) { return std::abs(factor * ratio - 1); }) /
               static_cast<double>(ratios.size());
}

DistanceRows some_of(const DistanceRows& rows, Index count) {
  const Index all = std::ssize(rows.sources);
  if (all <= count) return rows;
  std::vector<Index> positions = indices(count);
  for (Index& position : positions) position = (2 * position + 1) * all / (2 * count);
  return rows.rows(positions);
}

}  // namespace horo
