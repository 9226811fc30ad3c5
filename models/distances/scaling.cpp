#include <algorithm>
#include <cmath>
#include <numbers>

#include <horo/framework/backend/cpu/symmetric_eigen.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/distances/scaling.hpp>

namespace horo {
namespace {

// Coordinates whose inner products with those of the landmarks are `products`, [nodes, landmarks], by
// Nyström's method. An axis without a positive eigenvalue is zero.
Tensor coordinates_from(const Tensor& products, std::span<const Index> landmarks, Index dim) {
  constexpr double least_share = 1e-6;
  const Index count = std::ssize(landmarks);
  const Tensor among = gather_rows(products, landmarks);
  const Tensor axes = Tensor::empty({count, count}, DType::float64);
  std::vector<double> values(count);
  kernels::symmetric_eigen(among.data<const double>(), count, values.data(), axes.data<double>());
  const double least = least_share * values.front();
  const Index kept = std::min(dim, count);
  values.resize(kept);
  for (double& value : values) value = value > std::max(least, 0.0) ? 1 / std::sqrt(value) : 0;
  return pad(linear(products, slice(axes, 0, 0, kept) * Tensor({kept, 1}, values)), 1, 0, dim - kept);
}

// [nodes, landmarks]. Nodes without a path are put at the largest distance.
Tensor filled_distances(const DistanceRows& landmarks) {
  const Tensor given = transpose(cast(landmarks.table, DType::float64));
  const Index count = given.width();
  const std::span<double> cells = given.values<double>();
  const double largest = largest_magnitude(given);
  const auto are_alike = [least = DistanceRows::least_distance(given.rows())](double a, double b) {
    return std::abs(a - b) <= 2 * least + 1e-6;
  };
  // A landmark's twin is at distance 0 too, and has the same distances to the others.
  for (Index column = 0; column < count; ++column) {
    const auto own = cells.subspan(landmarks.sources[column] * count, count);
    const std::vector<double> of_landmark(own.begin(), own.end());
    for (Index node = 0; node < given.rows(); ++node) {
      const auto row = cells.subspan(node * count, count);
      if (row[column] == 0 && !std::ranges::equal(row, of_landmark, are_alike)) row[column] = largest;
    }
  }
  return given;
}

}  // namespace

Tensor classical_scaling(const DistanceRows& landmarks, Index dim, double k) {
  const Tensor distances = filled_distances(landmarks);
  if (k == 0) {
    Tensor products = -0.5 * square(distances);
    products = products - mean(gather_rows(products, landmarks.sources), 0, Axis::keep);
    return coordinates_from(products - mean(products, 1, Axis::keep), landmarks.sources, dim);
  }
  constexpr double least_length = 1e-12;
  const double root = std::sqrt(std::abs(k));
  if (k < 0) {
    const Tensor spatial = coordinates_from(-cosh(root * distances), landmarks.sources, dim);
    const Tensor length = norm(spatial, Axis::keep) + least_length;
    return spatial * (asinh(length) / (root * length));
  }
  const Tensor ambient = coordinates_from(cos(root * distances), landmarks.sources, dim + 1);
  const Tensor sideways = slice(ambient, 1, 1, dim + 1);
  const Tensor length = norm(sideways, Axis::keep) + least_length;
  // The origin is on the side where most points are.
  const Tensor height = slice(ambient, 1, 0, 1);
  const Tensor angle = std::numbers::pi / 2 - atan(std::copysign(1.0, sum(height).item()) * height / length);
  return sideways * (angle / (root * length));
}

Tensor majorised(Tensor points, const DistanceRows& rows, Index sweeps) {
  constexpr Index pairs_per_sweep = Index{1} << 21;
  constexpr double least_distance = 1e-9;
  const Index all = std::ssize(rows.sources);
  const Index groups =
      std::clamp<Index>(all * points.rows() / pairs_per_sweep, 1, std::max<Index>(1, all / 64));
  points = cast(points, DType::float32);
  for (Index sweep = 0; sweep < sweeps; ++sweep) {
    std::vector<Index> positions;
    for (Index position = sweep % groups; position < all; position += groups) positions.push_back(position);
    const DistanceRows some = rows.rows(positions);
    const Tensor anchors = gather_rows(points, some.sources);
    const Tensor weights = where(some.table > 0.0, 1 / square(some.table), 0);
    const Tensor pulls = weights * some.table / (sqrt(pairwise_squares(anchors, points)) + least_distance);
    const Tensor totals = as_column(sum(weights, 0));
    const Tensor moved =
        (matmul(transpose(weights - pulls), anchors) + as_column(sum(pulls, 0)) * points) / totals;
    points = where(totals > 0.0, moved, points);
  }
  return cast(points, DType::float64);
}

}  // namespace horo
