#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/layers/batch_norm.hpp>

namespace horo {

BatchNorm::BatchNorm(const LayerContext& context, double momentum, double eps)
    : Layer(context), momentum_(momentum), eps_(eps) {
  takes_vectors();
  const Tensor zeros = Tensor::zeros({input().dim}, context.dtype);
  scale_ = add_parameter("scale", zeros + 1);
  shift_ = add_parameter("shift", zeros);
  running_mean_ = add_buffer("running_mean", zeros);
  running_variance_ = add_buffer("running_variance", zeros + 1);
}

Tensor BatchNorm::forward(const Tensor& x, const Pass& pass) {
  const auto standardised = [&](const Tensor& centred, const Tensor& variance) {
    return centred * (scale_ / sqrt(variance + eps_)) + shift_;
  };
  if (!pass.training() || x.rows() < 2) return standardised(x - running_mean_, running_variance_);

  const Tensor centre = mean(x, 0);
  const Tensor centred = x - centre;
  const Tensor variance = mean(square(centred), 0);
  const auto rows = static_cast<double>(x.rows());
  running_mean_.assign((1 - momentum_) * running_mean_ + momentum_ * centre.detach());
  running_variance_.assign((1 - momentum_) * running_variance_ +
                           momentum_ * rows / (rows - 1) * variance.detach());
  return standardised(centred, variance);
}

void register_batch_norm(Registry& registry) {
  registry.add<LayerKind>(
      "batch_norm", "Batch normalisation. Vectors to vectors.",
      {{"momentum", type::share(), "0.1", "How much of each batch enters the running estimates."},
       {"eps", type::positive(), "1e-5", "Added to the variance."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<BatchNorm>(context, options.number("momentum"), options.number("eps"));
      });
}

}  // namespace horo
