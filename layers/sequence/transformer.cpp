#include <cmath>

#include <horo/framework/ops/ops.hpp>
#include <horo/layers/branches.hpp>
#include <horo/layers/euclidean/activation.hpp>
#include <horo/layers/euclidean/dropout.hpp>
#include <horo/layers/manifold/layer_norm.hpp>
#include <horo/layers/manifold/mobius_linear.hpp>
#include <horo/layers/manifold/tangent.hpp>
#include <horo/layers/sequence/attention.hpp>
#include <horo/layers/sequence/sequences.hpp>
#include <horo/layers/sequence/transformer.hpp>

namespace horo {
namespace {

// [steps, dim], with rows of length about 1.
Tensor sinusoids(Index steps, Index dim, DType dtype) {
  constexpr double longest_period = 10'000;
  const Tensor table = Tensor::empty({steps, dim}, dtype);
  const auto width = static_cast<double>(dim);
  for (Index k = 0; k < dim; ++k) {
    const double frequency = std::pow(longest_period, -static_cast<double>(k - k % 2) / width);
    for (Index t = 0; t < steps; ++t) {
      const double angle = frequency * static_cast<double>(t);
      table.set(t * dim + k, k % 2 == 0 ? std::sin(angle) : std::cos(angle));
    }
  }
  return table * std::sqrt(2 / width);
}

}  // namespace

Positions::Positions(const LayerContext& context)
    : TangentLayer(context), space_(input().manifold_or_flat()) {
  gives({input().dim, input().manifold});
  length_ = add_parameter("length", Tensor::scalar(0.5, context.dtype));
}

Tensor Positions::on_vectors(const Tensor& v, const Pass& pass) {
  const Sequences batch(v, pass);
  const Tensor places = space_->from_tangent(length_ * sinusoids(batch.steps, v.width(), v.dtype()));
  return reshape(space_->add_to_tangent(batch.values, take(places, cumsum(batch.mask, 1) - batch.mask, 0)),
                 v.shape());
}

Transformer::Transformer(const LayerContext& context, const TransformerSettings& settings)
    : TangentLayer(context) {
  const Index dim = input().dim;
  gives({dim, input().manifold});
  const AddLayers dropout = [&](Sequential& vectors) { vectors.add<Dropout>(settings.dropout); };
  auto inner = std::make_unique<Sequential>(context.taking({dim, input().manifold_or_flat()}));
  if (settings.positions) inner->add<Positions>();
  for (Index block = 0; block < settings.blocks; ++block) {
    inner->add<Residual>([&](Sequential& branch) {
      branch.add<LayerNorm>().add<Attention>(settings.heads, settings.causal).add<Tangent>(dropout);
    });
    inner->add<Residual>([&](Sequential& branch) {
      branch.add<LayerNorm>().add<MobiusLinear>(settings.hidden > 0 ? settings.hidden : 2 * dim);
      branch.add<Tangent>([](Sequential& vectors) { vectors.add<Activation>(relu); });
      branch.add<MobiusLinear>(dim).add<Tangent>(dropout);
    });
  }
  inner->add<LayerNorm>();
  inner_ = &add_child("layers", std::move(inner));
}

Tensor Transformer::on_vectors(const Tensor& v, const Pass& pass) {
  return inner_->output().to_vectors(inner_->forward(inner_->input().from_vectors(v), pass));
}

void register_transformer(Registry& registry) {
  registry.add<LayerKind>(
      "positions", "Adds each step's position. Sequences of points, or of vectors, to the same.", {},
      [](const Options&, const LayerContext& context) { return std::make_unique<Positions>(context); });
  const std::vector<Option> own{
      {"blocks", type::integer(1, 1000), "1", "The number of blocks."},
      {"hidden", type::integer(1, 1 << 16), Option::unset,
       "The width of the feed-forward layers; twice the input's if not set."},
      {"dropout", type::fraction(), "0.1", "The rate of dropout on each residual branch."},
      {"positions", type::flag(), "true", "Whether positions are added first."}};
  registry.add<LayerKind>(
      "transformer",
      "Blocks of attention and feed-forward layers, with layer norm and residual connections. Sequences of "
      "points, or of vectors, to the same.",
      attention_options() + own, [](const Options& options, const LayerContext& context) {
        return std::make_unique<Transformer>(
            context, TransformerSettings{.blocks = options.integer("blocks"),
                                         .heads = options.integer("heads"),
                                         .hidden = options.has("hidden") ? options.integer("hidden") : 0,
                                         .dropout = options.number("dropout"),
                                         .positions = options.flag("positions"),
                                         .causal = options.flag("causal")});
      });
}

}  // namespace horo
