#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/geometry/hyperbolic/signed_maths.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

template <class Length>
double root_of_squares(std::span<const PointTable> tables, const Length& length_in) {
  if (tables.size() == 1) return length_in(tables.front());
  double total = 0;
  for (const PointTable& table : tables) total += std::pow(length_in(table), 2);
  return std::sqrt(total);
}

void distances_in_tables(std::span<const PointTable> tables, std::span<const Edge> pairs, double* out) {
  std::vector<double> spreads(round_up(std::ssize(pairs), Lanes::count));
  std::vector<double> squares(spreads.size());
  for (const PointTable& table : tables) {
    std::ranges::transform(pairs, spreads.begin(), [&](Edge pair) {
      return table.squared_offset(pair.from, pair.to) / (table.gap(pair.from) * table.gap(pair.to));
    });
    any_sign::add_squared_distances(table.c(), spreads.data(), 1, squares.data(), std::ssize(squares));
  }
  for (std::size_t i = 0; i < pairs.size(); ++i) out[i] = std::sqrt(squares[i]);
}

}  // namespace

bool PointSet::has_tables_for(const Manifold& manifold) {
  return std::ranges::all_of(manifold.factor_spaces(),
                             [](const ManifoldPtr& space) { return PointTable::holds(*space); });
}

PointSet::PointSet(const Tensor& points, Nearness nearness) : nearness_(nearness) {
  if (const ManifoldPtr manifold = points.manifold() ? points.manifold() : euclidean();
      has_tables_for(*manifold)) {
    for (const Manifold::Factor& factor : manifold->factors(points.width()))
      tables_.emplace_back(factor.points_of(points.detach()));
    return;
  }
  if (!std::isfinite(largest_magnitude(points)))
    throw NumericalError("some points have coordinates that are not finite");
  // It is measured a few rows at a time.
  points_ = cast(points.clone(), DType::float64).to(Device::cpu);
}

Tensor PointSet::rows(std::span<const Node> points) const {
  return gather_rows(points_, std::vector<Index>(points.begin(), points.end()));
}

Tensor PointSet::row(Index point) const { return gather_rows(points_, {&point, 1}); }

void PointSet::write_to(const Tensor& points, Index first) const {
  if (table() != nullptr) return table()->write_to(points, first);
  std::vector<Tensor> parts;
  for (const Manifold::Factor& factor : points.manifold()->factors(points.width())) {
    const PointTable& own = tables_[parts.size()];
    own.write_to(parts.emplace_back(factor.vectors_of(points.detach())), first);
  }
  const Tensor joined = concatenate(parts, -1);
  std::ranges::copy(joined.bytes(), points.bytes().begin());
}

double PointSet::distance(Index a, Index b) const {
  if (nearness_ == Nearness::inner_product)
    return -PointTable::flat_product_factor * kernels::dot(table()->row(a), table()->row(b), table()->dim());
  if (tables_.empty()) return points_.manifold()->distance(row(a), row(b)).item();
  return root_of_squares(tables_, [&](const PointTable& table) { return table.distance(a, b); });
}

double PointSet::radius(Index point) const {
  if (tables_.empty()) return points_.manifold()->radius(row(point)).item();
  return root_of_squares(tables_, [&](const PointTable& table) { return table.radius(point); });
}

std::vector<double> PointSet::distances(std::span<const Edge> pairs) const {
  std::vector<double> all(pairs.size());
  parallel_for(std::ssize(pairs), 256, [&](Index begin, Index end) {
    if (nearness_ == Nearness::inner_product) {
      for (Index i = begin; i < end; ++i) all[i] = distance(pairs[i].from, pairs[i].to);
      return;
    }
    if (!tables_.empty()) return distances_in_tables(tables_, pairs.subspan(begin, end - begin), &all[begin]);
    const auto ends = [&](Node Edge::* member) {
      std::vector<Node> nodes(end - begin);
      std::ranges::transform(pairs.subspan(begin, end - begin), nodes.begin(), member);
      return rows(nodes);
    };
    std::ranges::copy(points_.manifold()->distance(ends(&Edge::from), ends(&Edge::to)).to_vector(),
                      all.begin() + begin);
  });
  return all;
}

void PointSet::distance_keys(Node anchor, std::span<const Node> points, std::vector<double>& keys) const {
  if (tables_.empty()) {
    keys = points_.manifold()->distance(row(anchor), rows(points)).to_vector();
    return;
  }
  const auto measure_in = [&](const PointTable& table, double* own) {
    for (const Node point : points) {
      __builtin_prefetch(table.row(point));
      __builtin_prefetch(table.row(point) + table.dim());
    }
    for (std::size_t i = 0; i < points.size(); ++i)
      own[i] = nearness_ == Nearness::inner_product
                   ? distance(anchor, points[i])
                   : table.squared_offset(anchor, points[i]) / table.gap(points[i]);
  };
  if (table() != nullptr) {
    keys.resize(points.size());
    return measure_in(*table(), keys.data());
  }
  // The second half is room for one factor's keys.
  const Index padded = round_up(std::ssize(points), Lanes::count);
  keys.assign(2 * padded, 0);
  for (const PointTable& table : tables_) {
    measure_in(table, keys.data() + padded);
    any_sign::add_squared_distances(table.c(), keys.data() + padded, 1 / table.gap(anchor), keys.data(),
                                    padded);
  }
  keys.resize(points.size());
}

}  // namespace horo
