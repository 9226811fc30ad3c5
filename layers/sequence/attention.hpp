#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// For each of queries[..., n, d], the midpoint of values[..., m, e] under the weights
/// softmax(-sharpness · distance(query, keys[..., m, d])). All three are points of one manifold. `sharpness`
/// and the boolean `allowed` broadcast to [..., n, m], and each query must be allowed some key.
Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Tensor& sharpness,
              const Tensor& allowed = {});

/// Multi-head self-attention by distance, with midpoints (Gulcehre et al. 2019; Shimizu et al. 2021). Möbius
/// layers give the queries, keys and values, which are β-split into heads, and join the heads again. Each
/// head learns its temperature. Plain vectors are taken as points of flat space.
class Attention : public TangentLayer {
 public:
  /// If it is causal, a step attends only to itself and those before it.
  Attention(const LayerContext& context, Index heads, bool is_causal = false);
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;

 private:
  ManifoldPtr space_;
  bool is_causal_;
  TangentLayer* query_;
  TangentLayer* key_;
  TangentLayer* value_;
  TangentLayer* join_;
  Tensor log_temperatures_;
};

/// The options `heads` and `causal`.
std::vector<Option> attention_options();

/// Part of `standard_registry`.
void register_attention(Registry& registry);

}  // namespace horo
