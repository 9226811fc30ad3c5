#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/fused.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/layers/euclidean/batch_norm.hpp>

namespace horo {

BatchNorm::BatchNorm(const LayerContext& context, double momentum, double eps)
    : Layer(context), momentum_(momentum), eps_(eps) {
  takes_vectors();
  const Tensor zeros = Tensor::zeros({input().image ? input().image.channels : input().dim}, context.dtype);
  scale_ = add_parameter("scale", zeros + 1);
  shift_ = add_parameter("shift", zeros);
  running_mean_ = add_buffer("running_mean", zeros);
  running_variance_ = add_buffer("running_variance", zeros + 1);
}

Tensor BatchNorm::forward(const Tensor& x, const Pass& pass) {
  return reshape(standardised(reshape(x, {x.size() / scale_.size(), scale_.size()}), pass), x.shape());
}

Tensor BatchNorm::standardised(const Tensor& x, const Pass& pass) {
  if (!pass.training() || x.rows() < 2 || scale_.frozen())
    return (x - running_mean_) * (scale_ / sqrt(running_variance_ + eps_)) + shift_;
  const auto [values, centre, variance] = fused::standardise_batch(x, scale_, shift_, eps_);
  const auto rows = static_cast<double>(x.rows());
  running_mean_.assign((1 - momentum_) * running_mean_ + momentum_ * centre);
  running_variance_.assign((1 - momentum_) * running_variance_ + momentum_ * rows / (rows - 1) * variance);
  return values;
}

std::vector<Option> batch_norm_options() {
  return {{"momentum", type::fraction(), "0.1", "How much of each batch enters the running estimates."},
          {"eps", type::positive(), "1e-5", "Added to the variance."}};
}

void register_batch_norm(Registry& registry) {
  registry.add<LayerKind>(
      "batch_norm", "Batch normalisation of each feature, or each channel of images. Vectors to vectors.",
      batch_norm_options(), [](const Options& options, const LayerContext& context) {
        return std::make_unique<BatchNorm>(context, options.number("momentum"), options.number("eps"));
      });
}

}  // namespace horo
