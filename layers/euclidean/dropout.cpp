#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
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
  const Tensor mask = Tensor::empty(x.shape(), x.dtype());
  const auto threshold = static_cast<std::uint64_t>(rate_ * 0x1p64);
  const std::uint64_t seed = pass.batch_seed();
  const Index first = pass.first_row * x.width();
  dispatch(x.dtype(), [&]<class T>() {
    parallel_evenly(
        x.size(), elements_per_task,
        [=, kept = static_cast<T>(1 / (1 - rate_)), factors = mask.data<T>()](Index begin, Index end) {
          for (Index i = begin; i < end; ++i)
            factors[i] = Random::bits_at(seed, first + i) >= threshold ? kept : 0;
        });
  });
  return x * mask;
}

void register_dropout(Registry& registry) {
  registry.add<LayerKind>("dropout", "Zeroes random elements in training. Vectors to vectors.",
                          {{"rate", type::fraction(), "0.1", "The fraction of the elements that is zeroed."}},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<Dropout>(context, options.number("rate"));
                          });
}

}  // namespace horo
