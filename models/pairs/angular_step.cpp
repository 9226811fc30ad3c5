#include <algorithm>
#include <cmath>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/pairs/angular_step.hpp>

namespace horo {

namespace {

Tensor in_unit_ball(const Manifold& manifold, const Tensor& points) {
  return to_ball_form(manifold, points).on(nullptr) * sqrt(manifold.curvature().detach());
}

// For divisors that are 0 only where the dividend is.
Tensor above_zero(const Tensor& x) { return where(x > 0.0, x, 1.0); }

}  // namespace

AngularStep::AngularStep(Tensor points, const DistanceLoss& loss, const Examples& examples, Index begin,
                         Index end, double rate)
    : points_(std::move(points)) {
  const PauseTape pause;
  const Manifold& manifold = *points_.manifold();
  const Index width = examples.width();
  std::vector<Index> used(examples.nodes.begin() + begin * width, examples.nodes.begin() + end * width);
  const Tensor rows =
      reshape(cast(gather_rows(points_, used), DType::float64), {end - begin, width, points_.width()});
  const Tensor anchors = slice(rows, 1, 0, 1);
  const Tensor candidates = slice(rows, 1, 1, width);

  const Tensor logits = loss.logits(anchors, candidates);
  const Tensor targets = pad(Tensor::full({1}, 1, DType::float64), 0, 0, width - 2);
  const Tensor errors =
      as_column(targets - (loss.kind == DistanceLoss::Kind::softmax ? softmax(logits) : sigmoid(logits)));
  const Tensor x = in_unit_ball(manifold, anchors);
  const Tensor y = in_unit_ball(manifold, candidates);
  const Tensor x_norm = norm(x, Axis::keep);
  const Tensor y_norm = norm(y, Axis::keep);
  // |x||y| times the chord from the direction of y to that of x.
  const Tensor chords = y_norm * x - x_norm * y;
  const Tensor pulls = rate * errors * x_norm * square(y_norm);

  // The derivative of the loss in |x - y|², up to a factor of the anchor's.
  const Tensor distances = above_zero(as_column(manifold.distance(anchors, candidates)));
  const Tensor weights = errors * pow(distances, loss.logits.power - 1) /
                         (sinh(distances * sqrt(manifold.curvature().detach())) * (1 - square(y_norm)));
  const auto total = [](const Tensor& terms) { return sum(terms, 1, Axis::keep); };
  const Tensor of_anchors =
      -total(weights * chords) * total(abs(pulls) * x_norm) / above_zero(total(abs(weights) * y_norm));

  rows_ = used;
  std::ranges::sort(rows_);
  rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
  for (Index& node : used) node = std::ranges::lower_bound(rows_, node) - rows_.begin();
  shifts_ =
      sum_rows(reshape(concatenate({of_anchors, pulls * chords}, 1), {std::ssize(used), points_.width()}),
               used, std::ssize(rows_));
}

void AngularStep::take() const {
  const PauseTape pause;
  const Manifold& manifold = *points_.manifold();
  const Tensor rows = cast(gather_rows(points_, rows_), DType::float64);
  const Tensor turned = in_unit_ball(manifold, rows) + shifts_;
  // Both charts of hyperbolic space keep directions from the origin.
  const Tensor lengths = norm(rows.on(nullptr), Axis::keep);
  scatter_rows(points_, rows_,
               cast(turned * (lengths / above_zero(norm(turned, Axis::keep))), points_.dtype())
                   .on(points_.manifold()));
}

}  // namespace horo
