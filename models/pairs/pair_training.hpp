#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/models/epoch.hpp>
#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/examples.hpp>

namespace horo {

/// Where an epoch's examples come from, in blocks that threads can draw apart.
class PairSource {
 public:
  virtual ~PairSource() = default;
  /// Decides the order of an epoch, and returns its number of blocks. A block should hold about `block_size`.
  virtual Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                            DataParallel* parallel) = 0;
  virtual void draw(Index block, Random& random, Examples& examples) const = 0;
};

/// Trains a table of points on examples: by the fused trainer where that can stand in for the optimizer, and
/// through the tape otherwise. On both paths the rate applies to each example, whatever the batch size.
class PairTraining {
 public:
  static std::vector<Option> options();
  PairTraining(const Options& options, const Registry& registry);

  void train(const Tensor& points, PairSource& source, Epoch& epoch) const;
  /// Through the tape, with a loss of the caller's for examples begin ... end - 1.
  using BatchLoss = std::function<Tensor(const Examples& examples, Index begin, Index end, Random& random)>;
  void train_on_tape(const Tensor& points, PairSource& source, Epoch& epoch,
                     const BatchLoss& batch_loss) const;
  const PairLoss& loss() const { return loss_; }
  double temperature() const { return logits_.temperature; }

 private:
  void train_fused(const Tensor& points, const DistanceLoss& fused_loss, PairSource& source,
                   Epoch& epoch) const;
  bool burns_in(const Epoch& epoch) const { return epoch.training().epochs_done < burn_in_epochs_; }
  double rate_factor(const Epoch& epoch, double share) const;

  PairLogits logits_;
  PairLoss loss_;
  Index burn_in_epochs_;
  double burn_in_rate_;
  bool fused_;
  bool lock_free_;
  Index merge_every_;
};

}  // namespace horo
