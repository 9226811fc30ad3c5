#pragma once

#include <functional>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// The summed loss of a batch of n examples, in differentiable ops. `anchors` is [n, 1, d], and `candidates`
/// is [n, 1 + negatives, d], with each example's positive first. Both are marked with their manifold.
using PairLoss = std::function<Tensor(const Tensor& anchors, const Tensor& candidates)>;

/// The model's settings for turning a distance into a logit: (radius - distance^power) / temperature.
struct PairLogits {
  double power = 1;
  double temperature = 1;
  double radius = 2;
  /// With the inner product, the logit is (radius + product) / temperature.
  Nearness nearness = Nearness::distance;

  /// The logits [n, 1 + negatives], for the arguments of a PairLoss.
  Tensor operator()(const Tensor& anchors, const Tensor& candidates) const;
};

/// The registry kind of an embedding's `model.loss`.
struct PairLossKind {
  static constexpr const char* name = "pair_loss";
  using Factory = std::function<PairLoss(const Options&, const PairLogits&)>;
};

/// Part of `standard_registry`.
void register_pair_losses(Registry& registry);

}  // namespace horo
