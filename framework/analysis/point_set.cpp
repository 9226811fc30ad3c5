#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

PointSet::PointSet(const Tensor& points, Nearness nearness) : nearness_(nearness) {
  if (!points.manifold() || points.manifold()->has(Ability::fused_kernels)) {
    table_.emplace(points);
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

double PointSet::distance(Index a, Index b) const {
  if (nearness_ == Nearness::inner_product)
    return -PointTable::flat_product_factor * kernels::dot(table_->row(a), table_->row(b), table_->dim());
  return table_ ? table_->distance(a, b) : points_.manifold()->distance(row(a), row(b)).item();
}

double PointSet::radius(Index point) const {
  return table_ ? table_->radius(point) : points_.manifold()->radius(row(point)).item();
}

std::vector<double> PointSet::distances(std::span<const Edge> pairs) const {
  std::vector<double> all(pairs.size());
  parallel_for(std::ssize(pairs), 1024, [&](Index begin, Index end) {
    if (table_) {
      for (Index i = begin; i < end; ++i) all[i] = distance(pairs[i].from, pairs[i].to);
      return;
    }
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
  if (!table_) {
    keys = points_.manifold()->distance(row(anchor), rows(points)).to_vector();
    return;
  }
  const PointTable& table = *table_;
  keys.resize(points.size());
  for (const Node point : points) {
    __builtin_prefetch(table.row(point));
    __builtin_prefetch(table.row(point) + table.dim());
  }
  for (std::size_t i = 0; i < points.size(); ++i)
    keys[i] = nearness_ == Nearness::inner_product
                  ? distance(anchor, points[i])
                  : table.squared_offset(anchor, points[i]) / table.gap(points[i]);
}

}  // namespace horo
