#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/layers/layer.hpp>
#include <horo/models/data_parallel.hpp>
#include <horo/optim/optimizer.hpp>
#include <horo/optim/schedule.hpp>

namespace horo {

class Tape;

/// What training carries from one epoch to the next.
struct Training {
  std::unique_ptr<Optimizer> optimizer;
  Schedule schedule;
  Index batch_size = 1;
  Random random{0};
  Index epochs_done = 0;
  Index steps_done = 0;
  Index examples_done = 0;
  /// The size of the first loss, which tells what counts as divergence.
  double first_loss = 0;
  /// Whether threads have updated parameters without locks, so that the bits depend on their timing.
  bool lock_free = false;
  /// Owns what `parallel` gives.
  std::unique_ptr<DataParallel> sharing;

  /// The other processes that train this model; null if there are none.
  DataParallel* parallel() const { return sharing.get(); }

  Archive save() const;
  void load(const Archive& archive);
};

/// One pass over the training data, as a model sees it.
class Epoch : public released::EpochMembers {
 public:
  /// `on_progress` is told the share of the epoch that is done, and may throw to stop it.
  Epoch(Training& training, std::function<void(double)> on_progress)
      : training_(training), on_progress_(std::move(on_progress)) {}

  /// The mean loss of the examples whose numbers it is given. A tape is recording.
  using BatchLoss = std::function<Tensor(std::span<const Index> examples, const Pass& pass)>;

  /// Shuffles the examples 0 ... count - 1, and takes one optimizer step for each batch of them. A NaN or a
  /// diverging loss throws NumericalError, which names the step and the layer.
  void train_on_batches(Index count, const BatchLoss& batch_loss, double rate_factor = 1);

  /// The loss of the examples begin ... end - 1 of a batch: of all of them, unless the training is shared.
  using ShardLoss = std::function<Tensor(Index begin, Index end, const Pass& pass)>;
  enum class Loss : std::uint8_t { mean, sum };

  /// For a model that makes its own batches: the schedule's factor when `share` of this epoch is done; one
  /// checked optimizer step on `count` examples, which returns their loss; and the call that reports them.
  double schedule_factor(double share) const;
  double take_step(Index count, Loss kind, const ShardLoss& shard_loss, double rate_factor);
  void report(Index examples, double summed_loss, double share);
  /// For a model that has moved its parameters itself, once for each example: checks the loss, and reports.
  void report_steps(Index examples, double summed_loss, double share);

  Training& training() const { return training_; }
  double mean_loss() const { return summed_loss_ / static_cast<double>(examples_); }

 private:
  double find_gradients(const std::function<Tensor()>& loss_of_shard, double weight);
  double find_shared_gradients(Index count, Loss kind, const ShardLoss& shard_loss);
  void check_loss(double loss, const Tape* tape);

  Training& training_;
  std::function<void(double)> on_progress_;
  double summed_loss_ = 0;
  Index examples_ = 0;
};

}  // namespace horo
