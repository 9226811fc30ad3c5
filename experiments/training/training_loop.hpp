#pragma once

#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/training/built_model.hpp>
#include <horo/experiments/training/observer.hpp>
#include <horo/optim/weight_average.hpp>

namespace horo {

/// After `prepare`: the numbers in use for the settings that may be `auto`, by dotted key.
std::map<std::string, double> automatic_settings(const BuiltModel& built);

/// The one training loop: epochs, validation, early stopping, and the state that lets a run continue.
class TrainingLoop {
 public:
  /// The model must be prepared, and must outlive the loop.
  /// A `monitor` takes the place of train.monitor.
  TrainingLoop(BuiltModel& built, const Registry& registry, Observer observer,
               const std::string& monitor = "");

  /// Continues from what `checkpoint` gave.
  void restore(const Archive& checkpoint);
  /// Whether the epochs or the patience are used up, or the model has converged.
  bool finished() const;
  bool stopped_early() const;
  /// Trains and validates once. If it throws, `checkpoint` and `history` still describe the epoch before.
  void run_epoch();

  /// Everything after the last whole epoch. "model." holds the best state, and "latest." the last.
  Archive checkpoint() const;
  const History& history() const { return history_; }
  const Training& training() const { return training_; }
  const Archive& best_state() const { return best_state_; }
  Index best_epoch() const { return best_epoch_; }
  /// train.epochs, as a number.
  Index last_epoch() const { return last_epoch_; }

 private:
  void show_progress(double fraction) const;
  /// Returns the mean loss.
  double train_model();
  void choose_best(const Metrics& validation);
  void take_snapshot();

  BuiltModel& built_;
  Observer observer_;
  Options settings_;
  std::string monitor_;
  Index last_epoch_;
  Training training_;
  std::optional<WeightAverage> average_;
  History history_;
  Index first_epoch_ = 0;
  Index best_epoch_ = 0;
  Archive best_state_;
  Archive latest_state_;
  Archive snapshot_;
};

}  // namespace horo
