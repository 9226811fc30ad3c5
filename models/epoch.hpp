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
  /// The magnitude of the first loss, which sets the threshold for divergence.
  double first_loss = 0;
  /// Whether threads have updated parameters without locks, so that the result depends on their timing.
  bool lock_free = false;
  /// Owns the object that `parallel` returns.
  std::unique_ptr<DataParallel> sharing;

  /// Whether each step waits for its checks on the GPU too, so that an error names the step and the layer.
  bool checks_each_step = false;

  /// The other processes that train this model; null if there are none.
  DataParallel* parallel() const { return sharing.get(); }

  Archive save() const;
  void load(const Archive& archive);
};

/// One pass over the training data, as a model sees it.
class Epoch : public released::EpochMembers {
 public:
  /// `on_progress` receives the fraction of the epoch that is done, and may throw to stop it.
  Epoch(Training& training, std::function<void(double)> on_progress)
      : training_(training), on_progress_(std::move(on_progress)) {}

  /// Returns the mean loss of the examples with the given indices. It is called while a tape is recording.
  using BatchLoss = std::function<Tensor(std::span<const Index> examples, const Pass& pass)>;

  /// Shuffles the examples 0 ... count - 1, and takes one optimizer step for each batch of them. A NaN or a
  /// diverging loss throws NumericalError, which names the step and the layer. On the GPU it is a StepFailed,
  /// unless `checks_each_step` is set.
  void train_on_batches(Index count, const BatchLoss& batch_loss, double rate_factor = 1);
  /// The same for examples with these lengths. A batch holds examples of like length, so that it needs little
  /// padding.
  void train_on_batches_by_length(std::span<const Index> lengths, const BatchLoss& batch_loss);

  /// The loss of examples begin ... end - 1 of a batch: the whole batch, except in data-parallel training.
  using ShardLoss = std::function<Tensor(Index begin, Index end, const Pass& pass)>;
  enum class Loss : std::uint8_t { mean, sum };

  /// The next three are for a model that makes its own batches. `progress` is the fraction of this epoch that
  /// is done. `schedule_factor` gives the schedule's factor at that point; `take_step` takes one checked
  /// optimizer step on `count` examples and returns their loss; `report` records finished examples.
  double schedule_factor(double progress) const;
  double take_step(Index count, Loss kind, const ShardLoss& shard_loss, double rate_factor);
  void report(Index examples, double summed_loss, double progress);
  /// `take_step` and `report` together. On the GPU it is quicker, since it does not wait for the loss.
  void take_reported_step(Index count, Loss kind, const ShardLoss& shard_loss, double rate_factor,
                          double progress);
  /// For a model that updates its own parameters, one step for each example: checks the loss and reports it.
  void report_steps(Index examples, double summed_loss, double progress);

  Training& training() const { return training_; }
  double mean_loss() const;

 private:
  void train_in_order(std::span<const Index> order, const BatchLoss& batch_loss, double rate_factor);
  double find_gradients(const std::function<Tensor()>& loss_of_shard, double weight);
  double find_parallel_gradients(Index count, Loss kind, const ShardLoss& shard_loss);
  bool can_queue_step() const;
  void queue_step(Index count, const ShardLoss& shard_loss, double rate_factor,
                  const std::function<void(const Tensor&)>& use_loss);
  double divergence_limit() const;
  void check_loss(double loss, const Tape* tape);

  Training& training_;
  std::function<void(double)> on_progress_;
  double summed_loss_ = 0;
  /// That of the steps whose losses are still on the GPU.
  Tensor queued_loss_ = Tensor::scalar(0);
  Index examples_ = 0;
};

}  // namespace horo
