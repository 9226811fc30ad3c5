#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/geometry/hyperbolic/signed_maths.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/in_place.hpp>

namespace horo {
namespace {

double distance_of_spread(const Lanes& spread, double c) {
  return c < 0 ? any_sign::Distance(c)(spread.lanes).value[0] : ball::distance<Lanes>(spread, c)[0];
}

}  // namespace

Tensor to_ball_form(const Manifold& manifold, const Tensor& points) {
  if (manifold.has(Ability::stereographic_coordinates)) return points.on(nullptr);
  manifold.require(Ability::fused_kernels, "ball coordinates");
  return manifold.is_flat() ? points * 0.5 : manifold.to(Coordinates::ball, points);
}

Tensor from_ball_form(const Manifold& manifold, const Tensor& ball) {
  if (manifold.has(Ability::stereographic_coordinates)) return manifold.project(ball);
  return manifold.is_flat() ? ball * 2 : manifold.from(Coordinates::ball, ball);
}

PointTable::PointTable(const Tensor& points)
    : manifold_(points.manifold() ? points.manifold() : euclidean()),
      dim_(points.width()),
      stride_(round_up(dim_ + 1, padding)),
      c_(manifold_->c_of_any_sign().item()),
      rows_(kernels::full_on(Device::cpu, {points.rows(), stride_}, 0, DType::float64)),
      data_(rows_.data<double>()) {
  if (!std::isfinite(largest_magnitude(points)))
    throw NumericalError("some points have coordinates that are not finite");
  const PauseTape pause;
  const Tensor ball = to_ball_form(*manifold_, cast(points, DType::float64));
  const auto* values = ball.data<const double>();
  parallel_for(size(), rows_per_task(dim_), [&](Index begin, Index end) {
    for (Index point = begin; point < end; ++point) set(point, values + point * dim_);
  });
}

Tensor PointTable::coordinates(std::span<const Index> points) const {
  Tensor ball = Tensor::empty({std::ssize(points), dim_}, DType::float64);
  auto* next = ball.data<double>();
  for (const Index point : points) next = std::copy_n(row(point), dim_, next);
  return ball;
}

void PointTable::set(Index point, const double* coordinates) const {
  std::copy_n(coordinates, dim_, row(point));
  row(point)[dim_] = ball::gap_of(std::inner_product(coordinates, coordinates + dim_, coordinates, 0.0), c_);
}

double PointTable::squared_length(Index point) const {
  return std::inner_product(row(point), row(point) + dim_, row(point), 0.0);
}

double PointTable::squared_offset(Index a, Index b) const {
  return kernels::sum_over<double>(dim_, [p = row(a), q = row(b)]<class Value>(Index k) {
    const Value difference = kernels::load<Value>(p + k) - kernels::load<Value>(q + k);
    return difference * difference;
  });
}

double PointTable::distance(Index a, Index b) const {
  return distance_of_spread(squared_offset(a, b) / (gap(a) * gap(b)), c_);
}

double PointTable::radius(Index point) const {
  return distance_of_spread(squared_length(point) / gap(point), c_);
}

double PointTable::norm(Index point) const {
  return c_ < 0 ? radius(point) : std::sqrt((c_ > 0 ? c_ : 4) * squared_length(point));
}

void PointTable::write_to(const Tensor& points, Index first) const {
  const PauseTape pause;
  const std::vector<Index> all = indices(size());
  const Tensor ball = coordinates(std::span(all).subspan(first));
  if (!std::isfinite(largest_magnitude(ball)))
    throw NumericalError("some points have coordinates that are not finite; lower optimizer.lr");
  const Tensor stored = cast(from_ball_form(*manifold_, ball), points.dtype());
  std::ranges::copy(stored.bytes(), points.bytes().last(stored.bytes().size()).begin());
}

}  // namespace horo
