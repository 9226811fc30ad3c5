#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/fused.hpp>
#include <horo/layers/euclidean/dropout.hpp>

namespace horo {

Dropout::Dropout(const LayerContext& context, double rate) : Layer(context), rate_(rate) {
  takes_vectors();
  if (!(rate >= 0 && rate < 1))
    throw InputError("{}: received rate {}, expected one from 0 and below 1", context.where, rate);
}

Tensor Dropout::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  if (!pass.training() || rate_ == 0) return x;
  return x * fused::dropout_mask(x, rate_, pass.batch_seed(), pass.first_row * x.width());
}

void register_dropout(Registry& registry) {
  registry.add<LayerKind>("dropout", "Zeroes random elements in training. Vectors to vectors.",
                          {{"rate", type::fraction(), "0.1", "The fraction of the elements that is zeroed."}},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<Dropout>(context, options.number("rate"));
                          });
}

}  // namespace horo
