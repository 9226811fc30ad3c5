#include <horo/framework/ops/ops.hpp>
#include <horo/models/pairs/distance_loss.hpp>

namespace horo {

Tensor PairLogits::operator()(const Tensor& anchors, const Tensor& candidates) const {
  if (nearness == Nearness::inner_product)
    return (radius + sum(anchors.on(nullptr) * candidates.on(nullptr), -1)) / temperature;
  const Manifold& manifold = manifold_of("a pair loss", anchors);
  const Tensor powers = power == 2 ? manifold.squared_distance(anchors, candidates)
                                   : pow(manifold.distance(anchors, candidates), power);
  return (radius - powers) / temperature;
}

Tensor DistanceLoss::operator()(const Tensor& anchors, const Tensor& candidates) const {
  const Tensor scores = logits(anchors, candidates);
  const Tensor of_positive = sum(slice(scores, 1, 0, 1));
  return sum(kind == Kind::softmax ? logsumexp(scores) : softplus(scores)) - of_positive;
}

void register_pair_losses(Registry& registry) {
  const auto add = [&](const char* name, const char* help, DistanceLoss::Kind kind) {
    registry.add<PairLossKind>(name, help, {}, [kind](const Options&, const PairLogits& logits) {
      return DistanceLoss{kind, logits};
    });
  };
  add("softmax", "Cross-entropy for picking the related node from among the negatives.",
      DistanceLoss::Kind::softmax);
  add("fermi_dirac", "Binary cross-entropy for each pair being an edge or not.",
      DistanceLoss::Kind::fermi_dirac);
}

}  // namespace horo
