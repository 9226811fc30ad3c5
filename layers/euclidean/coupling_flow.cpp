#include <bit>
#include <ranges>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/coupling_flow.hpp>

namespace horo {

Coupling::Coupling(const LayerContext& context, const std::vector<double>& kept, const AddLayers& fill)
    : Layer(context), kept_({context.input.dim}, kept, context.dtype) {
  takes_vectors();
  hidden_ = &add_child("hidden", layers_on_vectors(context, input().dim, fill));
  weight_ = add_parameter("weight", Tensor::zeros({2 * input().dim, hidden_->output().dim}, context.dtype));
  bias_ = add_parameter("bias", Tensor::zeros({2 * input().dim}, context.dtype));
}

std::pair<Tensor, Tensor> Coupling::conditions(const Tensor& x, const Pass& pass) {
  const Index dim = input().dim;
  const Tensor both = linear(hidden_->forward(x * kept_, pass), weight_) + bias_;
  const Tensor moved = 1 - kept_;
  return {tanh(slice(both, 1, 0, dim)) * moved, slice(both, 1, dim, 2 * dim) * moved};
}

Flowed Coupling::push(const Tensor& x, const Pass& pass) {
  const auto [log_stretch, shift] = conditions(x, pass);
  return {x * exp(log_stretch) + shift, sum(log_stretch, 1)};
}

Flowed Coupling::pull(const Tensor& y, const Pass& pass) {
  const auto [log_stretch, shift] = conditions(y, pass);
  return {(y - shift) * exp(-log_stretch), -sum(log_stretch, 1)};
}

// Each pair of couplings splits the axes by a different bit of their indices.
CouplingFlow::CouplingFlow(const LayerContext& context, Index couplings, const AddLayers& fill)
    : Layer(context) {
  const Index dim = context.input.dim;
  if (dim < 2)
    throw InputError("{}: received {} dimension, expected at least 2, for a coupling to split", context.where,
                     dim);
  const auto bits = static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(dim - 1)));
  for (Index i = 0; i < couplings; ++i) {
    std::vector<double> kept(dim);
    for (Index axis = 0; axis < dim; ++axis) kept[axis] = ((axis >> (i / 2 % bits)) + i) % 2 == 0 ? 1 : 0;
    auto coupling = std::make_unique<Coupling>(context, kept, fill);
    couplings_.push_back(coupling.get());
    add_child(std::to_string(i), std::move(coupling));
  }
}

Tensor CouplingFlow::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  Tensor y = x;
  for (Coupling* coupling : couplings_) y = coupling->forward(y, pass);
  return y;
}

Flowed CouplingFlow::pull(const Tensor& y, const Pass& pass) {
  Flowed result{y, Tensor::zeros({y.rows()}, y.dtype())};
  for (Coupling* coupling : couplings_ | std::views::reverse) {
    const Flowed step = coupling->pull(result.vectors, pass);
    result = {step.vectors, result.log_stretch + step.log_stretch};
  }
  return result;
}

}  // namespace horo
