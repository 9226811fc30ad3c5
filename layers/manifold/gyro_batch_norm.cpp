#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/batch_norm.hpp>
#include <horo/layers/manifold/gyro_batch_norm.hpp>

namespace horo {

GyroBatchNorm::GyroBatchNorm(const LayerContext& context, double momentum, double eps)
    : Layer(context), momentum_(momentum), eps_(eps) {
  const Tensor zeros = Tensor::zeros({input().dim}, context.dtype);
  shift_ = add_parameter("shift", takes_points().from_tangent(zeros));
  scale_ = add_parameter("scale", Tensor::scalar(1, context.dtype));
  running_midpoint_ = add_buffer("running_midpoint", zeros);
  running_variance_ = add_buffer("running_variance", Tensor::scalar(1, context.dtype));
}

Tensor GyroBatchNorm::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  const Manifold& manifold = *input().manifold;
  const bool uses_batch = pass.training() && x.rows() > 1 && !scale_.frozen();
  const Tensor midpoint = uses_batch ? manifold.midpoint(x, Tensor::full({x.rows()}, 1, x.dtype()))
                                     : manifold.from_tangent(running_midpoint_);
  const Tensor offsets = manifold.frame_log(midpoint, x);
  const Tensor variance = uses_batch ? mean(dot(offsets, offsets)) : running_variance_;
  if (uses_batch) {
    const PauseTape pause;
    const auto rows = static_cast<double>(x.rows());
    running_midpoint_.assign(manifold.to_tangent(
        manifold.geodesic(manifold.from_tangent(running_midpoint_), midpoint, Tensor::scalar(momentum_))));
    running_variance_.assign((1 - momentum_) * running_variance_ + momentum_ * rows / (rows - 1) * variance);
  }
  return manifold.frame_exp(shift_, offsets * (scale_ / sqrt(variance + eps_)));
}

void register_gyro_batch_norm(Registry& registry) {
  registry.add<LayerKind>("gyro_batch_norm", "Batch normalisation about the midpoint. Points to points.",
                          batch_norm_options(), [](const Options& options, const LayerContext& context) {
                            return std::make_unique<GyroBatchNorm>(context, options.number("momentum"),
                                                                   options.number("eps"));
                          });
}

}  // namespace horo
