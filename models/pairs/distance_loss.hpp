#pragma once

#include <horo/models/pairs/pair_loss.hpp>

namespace horo {

/// The built-in pair losses. The fused trainer computes these, and must match the ops here.
struct DistanceLoss {
  enum class Kind : std::uint8_t {
    /// The positive is to be picked from among the negatives (Nickel and Kiela 2017).
    softmax,
    /// Each pair is an edge with probability sigmoid(logit) (Krioukov et al. 2010).
    fermi_dirac
  };

  Kind kind = Kind::softmax;
  PairLogits logits = {};

  Tensor operator()(const Tensor& anchors, const Tensor& candidates) const;
};

}  // namespace horo
