#pragma once

#include <horo/models/epoch.hpp>
#include <horo/models/pairs/pair_source.hpp>

// An epoch over the examples of a PairSource, by fused steps or through the tape. On both paths the learning
// rate applies to each example, whatever the batch size.
namespace horo {

class RowMerger;

/// Steps on examples, one at a time, without a tape. Several threads may call `descend` at once.
class FusedDescent {
 public:
  virtual ~FusedDescent() = default;
  /// Takes a step for each example, and returns the sum of their losses.
  virtual double descend(const Examples& examples, StepRates rates) const = 0;
  /// The same on the GPU, with rates for each block and every row free. Unless it is lock-free, one worker
  /// takes the examples in order.
  virtual double descend(kernels::Launch& on, const DrawnBlocks& blocks, std::span<const StepRates> rates,
                         bool lock_free) const = 0;
};

/// How many workers of a GPU may share a table of so many rows without locks.
Index lock_free_workers(Index rows);

/// The option `lock_free`.
Option lock_free_option();

/// How an epoch is run.
struct PairEpoch {
  Epoch& epoch;
  PairSource& source;
  /// At the start of the epoch.
  const PointSet& points;
  double angular_rate = 0;
  bool burns_in = false;
  /// A factor on both rates.
  double rate_factor = 1;

  /// Under MPI, `merger` joins the ranks' rows after each has taken `merge_every` examples.
  void train_fused(const FusedDescent& descent, bool lock_free, RowMerger* merger = nullptr,
                   Index merge_every = 0) const;

  /// The summed loss of examples begin ... end - 1.
  using BatchLoss = std::function<Tensor(const Examples& examples, Index begin, Index end, Random& random)>;
  /// Runs `step`, which is the optimizer's on those examples, and adds their angular step at this rate.
  using StepWrapper = std::function<void(const Examples& examples, Index begin, Index end, double rate,
                                         const std::function<void()>& step)>;
  void train_on_tape(const BatchLoss& batch_loss, const StepWrapper& with_angular_step = nullptr) const;
};

}  // namespace horo
