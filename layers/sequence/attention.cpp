#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/mobius_linear.hpp>
#include <horo/layers/sequence/attention.hpp>
#include <horo/layers/sequence/sequences.hpp>

namespace horo {

Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Tensor& sharpness,
              const Tensor& allowed) {
  const Manifold& manifold = manifold_of("attend", queries);
  if (allowed.defined() && !all(any(allowed, -1)))
    throw InputError("attend: received a query that is allowed no key, expected at least one");
  const Tensor logits = manifold.batched_distance(queries, keys) * -cast(sharpness, queries.dtype());
  return manifold.midpoint(values, softmax(allowed.defined() ? where(allowed, logits, -HUGE_VAL) : logits));
}

Attention::Attention(const LayerContext& context, Index heads, bool is_causal)
    : TangentLayer(context), space_(input().manifold_or_flat()), is_causal_(is_causal) {
  const Index dim = input().dim;
  if (heads < 1 || dim % heads != 0)
    throw InputError("{}: received {}, expected a multiple of its {} heads", context.where,
                     input().description(), heads);
  gives({dim, input().manifold});
  const auto add_map = [&](const char* name) {
    return &add_child(name, std::make_unique<MobiusLinear>(context.taking({dim, space_}), dim));
  };
  query_ = add_map("query");
  key_ = add_map("key");
  value_ = add_map("value");
  join_ = add_map("output");
  // Distances between random points of length 1 vary by about 1 / √dimension, so the logits start with a
  // spread of 1.
  const double head_dim = static_cast<double>(dim) / static_cast<double>(heads);
  log_temperatures_ =
      add_parameter("log_temperatures", Tensor::full({heads}, -std::log(head_dim) / 2, context.dtype));
}

Tensor Attention::on_vectors(const Tensor& v, const Pass& pass) {
  const Sequences batch(v, pass);
  const Index heads = log_temperatures_.size();
  const Index head_dim = v.width() / heads;
  const auto split = [&](TangentLayer* map) {
    const Tensor parts = reshape(map->on_vectors(v, pass), {batch.count, batch.steps, heads, head_dim});
    return space_->from_tangent(permute(parts, {0, 2, 1, 3}) * beta_ratio(v.width(), head_dim));
  };
  // Every step may attend to itself, so that padding has a key too.
  const Tensor allowed = logical_or(batch.mask.view({batch.count, 1, 1, batch.steps}),
                                    Tensor::identity(batch.steps, DType::boolean));
  const Tensor mixed =
      attend(split(query_), split(key_), split(value_), reshape(exp(-log_temperatures_), {heads, 1, 1}),
             is_causal_ ? tril(allowed) : allowed);
  return join_->on_vectors(
      reshape(permute(space_->to_tangent(mixed), {0, 2, 1, 3}), v.shape()) * beta_ratio(head_dim, v.width()),
      pass);
}

std::vector<Option> attention_options() {
  return {{"heads", type::integer(1, 4096), "1", "The number of heads, which must divide the dimension."},
          {"causal", type::flag(), "false", "Whether a step attends only to itself and those before it."}};
}

void register_attention(Registry& registry) {
  registry.add<LayerKind>(
      "attention",
      "Self-attention by distance, with midpoints. Sequences of points, or of vectors, to the same.",
      attention_options(), [](const Options& options, const LayerContext& context) {
        return std::make_unique<Attention>(context, options.integer("heads"), options.flag("causal"));
      });
}

}  // namespace horo
