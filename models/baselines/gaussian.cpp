#include <cmath>
#include <numbers>

#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/gaussian.hpp>

namespace horo {

std::optional<GaussianFit> GaussianFit::of(const Tensor& rows, Index components) {
  const Index width = rows.width();
  components = std::min(components, width);
  if (rows.rows() <= components) return std::nullopt;
  const Tensor exact = cast(rows.on(nullptr), DType::float64);
  GaussianFit fit;
  fit.centre_ = mean(exact, 0);
  const Tensor centred = exact - fit.centre_;
  fit.axes_ = principal_axes(centred, components).axes;
  fit.variances_ = mean(square(linear(centred, fit.axes_)), 0);
  const double total = mean(dot(centred, centred)).item();
  const double least = min(fit.variances_, 0).item();
  fit.noise_ = components == width
                   ? least
                   : (total - sum(fit.variances_).item()) / static_cast<double>(width - components);
  return std::min(least, fit.noise_) > 1e-6 * total / static_cast<double>(width) ? std::optional(fit)
                                                                                 : std::nullopt;
}

Tensor GaussianFit::log_density(const Tensor& rows) const {
  const Tensor centred = cast(rows.on(nullptr), DType::float64) - centre_;
  const Tensor along = linear(centred, axes_);
  const Tensor squares =
      dot(along, along / variances_) + (dot(centred, centred) - dot(along, along)) / noise_;
  const double log_determinant =
      sum(log(variances_)).item() + static_cast<double>(axes_.width() - axes_.rows()) * std::log(noise_);
  return -0.5 *
         (squares + log_determinant + static_cast<double>(axes_.width()) * std::log(2 * std::numbers::pi));
}

}  // namespace horo
