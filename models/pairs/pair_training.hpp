#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/pair_epoch.hpp>

namespace horo {

/// Trains a table of points under a PairLoss: with the fused trainer where it can replace the optimizer, and
/// through the tape otherwise.
class PairTraining {
 public:
  static std::vector<Option> options();
  /// `parents` is the hierarchy that the pairs come from, and has no edges if they come from none.
  PairTraining(const Options& options, const Adjacency& parents, const Registry& registry);

  void train(const Tensor& points, PairSource& source, Epoch& epoch) const;
  /// With the caller's own loss, and no angular step.
  void train_on_tape(const Tensor& points, PairSource& source, Epoch& epoch,
                     const PairEpoch::BatchLoss& batch_loss) const;
  const PairLoss& loss() const { return loss_; }
  double temperature() const { return logits_.temperature; }
  Nearness nearness() const { return logits_.nearness; }
  double angular_rate() const { return angular_rate_; }

 private:
  PairEpoch epoch_on(const PointSet& points, PairSource& source, Epoch& epoch) const;

  PairLogits logits_;
  PairLoss loss_;
  double angular_rate_;
  Index burn_in_epochs_;
  double burn_in_rate_;
  bool fused_;
  bool lock_free_;
  Index merge_every_;
};

}  // namespace horo
