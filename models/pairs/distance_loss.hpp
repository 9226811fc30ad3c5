#pragma once

#include <horo/models/pairs/pair_loss.hpp>

namespace horo {

/// The built-in pair losses. The fused trainer has its own implementation, which must match this one.
struct DistanceLoss {
  enum class Kind : std::uint8_t {
    /// Cross-entropy of a softmax over the positive and the negatives (Nickel and Kiela 2017).
    softmax,
    /// Each pair is an edge with probability sigmoid(logit) (Krioukov et al. 2010).
    fermi_dirac
  };

  Kind kind = Kind::softmax;
  PairLogits logits = {};

  Tensor operator()(const Tensor& anchors, const Tensor& candidates) const;
};

}  // namespace horo
