#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/models/epoch.hpp>
#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/examples.hpp>

namespace horo {

/// The source of an epoch's examples, in blocks that threads can draw independently.
class PairSource {
 public:
  virtual ~PairSource() = default;
  /// Fixes the order of an epoch, and returns its number of blocks, of about `block_size` examples each.
  virtual Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                            DataParallel* parallel) = 0;
  virtual void draw(Index block, Random& random, Examples& examples) const = 0;
  /// What `draw` gives for `count` blocks from `first`, each with Random(seed + block). By default the host
  /// draws them, and they are uploaded.
  virtual DrawnBlocks draw_for(kernels::Launch& on, Index first, Index count, std::uint64_t seed) const;
  virtual Index negatives() const = 0;
};

/// Trains a table of points on examples: with the fused trainer where it can replace the optimizer,
/// and through the tape otherwise. On both paths the learning rate applies to each example, whatever
/// the batch size.
class PairTraining {
 public:
  static std::vector<Option> options();
  PairTraining(const Options& options, const Registry& registry);

  void train(const Tensor& points, PairSource& source, Epoch& epoch) const;
  /// The caller's own loss of examples begin ... end - 1, for `train_on_tape`.
  using BatchLoss = std::function<Tensor(const Examples& examples, Index begin, Index end, Random& random)>;
  void train_on_tape(const Tensor& points, PairSource& source, Epoch& epoch,
                     const BatchLoss& batch_loss) const;
  const PairLoss& loss() const { return loss_; }
  double temperature() const { return logits_.temperature; }
  Nearness nearness() const { return logits_.nearness; }

 private:
  void train_fused(const Tensor& points, const DistanceLoss& fused_loss, PairSource& source,
                   Epoch& epoch) const;
  bool burns_in(const Epoch& epoch) const { return epoch.training().epochs_done < burn_in_epochs_; }
  double rate_factor(const Epoch& epoch, double progress) const;

  PairLogits logits_;
  PairLoss loss_;
  Index burn_in_epochs_;
  double burn_in_rate_;
  bool fused_;
  bool lock_free_;
  Index merge_every_;
};

}  // namespace horo
