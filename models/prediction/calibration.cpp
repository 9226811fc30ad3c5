#include <cmath>

#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/prediction/calibration.hpp>

namespace horo {

// Newton's method, with the step halved until the loss falls. The loss is convex.
Calibration Calibration::fit(const Tensor& logits, const Tensor& log_prior, std::span<const Index> labels) {
  constexpr Index most_elements = 100'000;
  constexpr double prior_precision = 4;
  constexpr double least_scale = 0.05;
  constexpr int most_steps = 30;
  const std::vector<Index> rows =
      Random(0, "calibration").subset(logits.rows(), most_elements / logits.width() + 500);
  const Tensor scores = cast(gather_rows(logits, rows), DType::float64);
  std::vector<Index> classes;
  classes.reserve(rows.size());
  for (const Index row : rows) classes.push_back(labels[row]);
  const Tensor truth = one_hot(Tensor::of_indices(classes), scores.width(), DType::float64);
  const auto loss_at = [&](const Calibration& at) {
    return cross_entropy(at.apply(scores, log_prior), classes).item() * static_cast<double>(rows.size()) +
           prior_precision / 2 * ((at.scale - 1) * (at.scale - 1) + at.shift * at.shift);
  };

  Calibration best;
  for (int step = 0; step < most_steps; ++step) {
    const Tensor p = softmax(best.apply(scores, log_prior));
    const Tensor a = scores - dot(p, scores, Axis::keep);
    const Tensor b = log_prior - dot(p, log_prior, Axis::keep);
    const double by_scale = prior_precision * (best.scale - 1) - sum(truth * a).item();
    const double by_shift = prior_precision * best.shift - sum(truth * b).item();
    const double aa = prior_precision + sum(p * a * a).item();
    const double ab = sum(p * a * b).item();
    const double bb = prior_precision + sum(p * b * b).item();
    const double scale_step = (bb * by_scale - ab * by_shift) / (aa * bb - ab * ab);
    const double shift_step = (aa * by_shift - ab * by_scale) / (aa * bb - ab * ab);
    const double loss = loss_at(best);
    double length = 1;
    const auto next = [&] {
      return Calibration{best.scale - length * scale_step, best.shift - length * shift_step};
    };
    // A scale below 0 would turn the ranking of the rows round.
    while (length > 1e-3 && !(next().scale >= least_scale && loss_at(next()) <= loss)) length /= 2;
    if (length <= 1e-3) break;
    best = next();
    if (std::hypot(scale_step, shift_step) < 1e-5) break;
  }
  return best;
}

Tensor Calibration::apply(const Tensor& logits, const Tensor& log_prior) const {
  return scale * logits + cast(shift * log_prior, logits.dtype());
}

}  // namespace horo
