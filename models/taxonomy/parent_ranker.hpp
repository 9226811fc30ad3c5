#pragma once

#include <horo/layers/sequential.hpp>
#include <horo/models/taxonomy/parent_evidence.hpp>

namespace horo {

/// A small network that gives each candidate a logit from its evidence.
class ParentRanker final : public Layer {
 public:
  ParentRanker(const LayerContext& context, Index width);

  /// Sets the means and deviations that the evidence is standardised with.
  void fit_scaling(const Candidates& candidates) const;

  Tensor forward(const Tensor& x, const Pass& pass) override;
  /// For some rows of the candidates, [rows, slots + 1]. The last is for none of them being a parent.
  Tensor log_probabilities(const Candidates& candidates, std::span<const Index> rows, const Pass& pass);

 private:
  Tensor centres_;
  Tensor units_;
  Sequential* hidden_;
  Layer* direct_;
};

}  // namespace horo
