#include <algorithm>
#include <bit>
#include <cmath>

#include <horo/experiments/distributed/rank_parallel.hpp>
#include <horo/experiments/training/parallel_training.hpp>
#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/device/reports.hpp>
#include <horo/framework/device/steps.hpp>
#include <horo/framework/geometry/geometries.hpp>

namespace horo {
namespace {

// A small table gets small batches, so that it has steps enough. A large one gets large batches and few
// epochs.
Index setting_for_size(const Options& train, std::string_view key, const BuiltModel& built) {
  if (train.text(key) != "auto") return train.integer(key);
  const Index rows = built.dataset->training_examples();
  if (key == "epochs") return built.model->default_epochs(std::max<Index>(rows, 1));
  // A source that does not say its size gets what suits a few thousand rows.
  if (rows == 0) return 64;
  const auto power_of_two = [](Index value) {
    return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(value)));
  };
  return std::clamp<Index>(power_of_two(rows / 64), std::clamp<Index>(power_of_two(rows / 12), 16, 64), 512);
}

}  // namespace

std::map<std::string, double> automatic_settings(const BuiltModel& built) {
  std::map<std::string, double> all = prefixed("model.", built.model->automatic_options());
  for (const std::string key : {"epochs", "batch_size"})
    all["train." + key] =
        static_cast<double>(setting_for_size(built.experiment.section("train"), key, built));
  return all;
}

TrainingLoop::TrainingLoop(BuiltModel& built, const Registry& registry, Observer observer,
                           const std::string& monitor)
    : built_(built),
      observer_(std::move(observer)),
      settings_(built.experiment.section("train")),
      monitor_(!monitor.empty()           ? monitor
               : settings_.has("monitor") ? settings_.text("monitor")
                                          : built.model->monitored_metric()),
      last_epoch_(setting_for_size(settings_, "epochs", built)) {
  const std::vector<Parameter> trained =
      freeze(built.parameters(), settings_.texts("freeze"), settings_.where("freeze"));
  if (trained.empty() && !settings_.texts("freeze").empty())
    throw InputError(
        "{}: received patterns that match every parameter, expected some to be left; train.epochs=0 trains "
        "none",
        settings_.where("freeze"));
  training_.optimizer = registry.make<OptimizerKind>(built.experiment.section("optimizer"), trained);
  training_.schedule = registry.make<ScheduleKind>(settings_.section("schedule"), last_epoch_);
  training_.batch_size = setting_for_size(settings_, "batch_size", built);
  if (settings_.number("average") > 0) average_.emplace(trained, settings_.number("average"));
  training_.random = Random(built.experiment.integer("seed"), "training");
  if (observer_.ranks != nullptr)
    training_.sharing = std::make_unique<RankParallel>(*observer_.ranks, trained);
  if (settings_.has("monitor") && monitor_ != "last") {
    std::vector<std::string> names;
    for (const auto& [name, value] : built.model->validate()) names.push_back(name);
    if (std::ranges::count(names, monitor_) == 0) {
      throw InputError("{}: received {}, expected last or a validation score: {}.{}",
                       settings_.where("monitor"), excerpt(monitor_),
                       names.empty() ? "but nothing is held out for validation" : listed(names),
                       suggestion(monitor_, names));
    }
  }
  if (const MetricDirections declared = built.model->metric_directions();
      !declared.empty() && monitor_ != "last" && !monitor_.empty() && !direction_of(monitor_, declared)) {
    throw InputError(
        "{}: received the score {} to monitor, expected one that the model's metric_directions declares",
        settings_.where("monitor"), excerpt(monitor_));
  }
  best_state_ = latest_state_ = built.save_state();
  take_snapshot();
}

void TrainingLoop::restore(const Archive& checkpoint) {
  best_state_ = checkpoint.under("model.");
  latest_state_ = checkpoint.under("latest.");
  if (latest_state_.empty()) latest_state_ = best_state_;
  built_.load_state(latest_state_);
  training_.load(checkpoint.under("training."));
  if (average_) average_->load(checkpoint.under("average."));
  history_ = History::from_csv(checkpoint.text("history"), "the checkpoint's history");
  best_epoch_ = checkpoint.integer("best_epoch");
  first_epoch_ = training_.epochs_done;
  Health& health = built_.manifold->health();
  health.clamped_points = checkpoint.integer("health.clamped_points");
  health.largest_radius = checkpoint.number("health.largest_radius");
  health.curvature_hit_bound = checkpoint.integer("health.curvature_hit_bound") != 0;
  take_snapshot();
}

bool TrainingLoop::stopped_early() const {
  const Index patience = settings_.integer("patience");
  return patience > 0 && training_.epochs_done - best_epoch_ >= patience;
}

bool TrainingLoop::finished() const {
  return training_.epochs_done >= last_epoch_ || stopped_early() || built_.model->has_converged();
}

void TrainingLoop::show_progress(double fraction) const {
  observer_.progress({static_cast<double>(training_.epochs_done) + fraction, first_epoch_, last_epoch_,
                      history_.epochs.empty() ? nullptr : &history_.epochs.back()});
}

double TrainingLoop::train_model() {
  // More updates would cost time, and hardly change the average.
  constexpr double updates_in_epoch = 16;
  double updates = 0;
  Epoch epoch(training_, [&](double fraction) {
    if (average_ && std::floor(fraction * updates_in_epoch) > updates) {
      updates = std::floor(fraction * updates_in_epoch);
      average_->update();
    }
    if (observer_.stop != nullptr && *observer_.stop) throw Interrupted();
    if (fraction < 1) show_progress(fraction);
  });
  try {
    built_.model->train(epoch);
    return epoch.mean_loss();
  } catch (const StepFailed&) {
    if (training_.checks_each_step) throw;
  } catch (const Interrupted&) {
    kernels::discard_reports();
    throw;
  } catch (...) {
    // It may only be the consequence of a step that failed earlier.
    if (!kernels::discard_reports() || training_.checks_each_step) throw;
  }
  // The GPU knows only that some step failed. Taking them again, one by one, gives the CPU's message.
  const Index first_epoch = first_epoch_;
  restore(checkpoint());
  first_epoch_ = first_epoch;
  training_.checks_each_step = true;
  const double loss = train_model();
  training_.checks_each_step = false;
  return loss;
}

void TrainingLoop::run_epoch() {
  Metrics row{{"lr", training_.optimizer->settings().lr *
                         training_.schedule(static_cast<double>(training_.epochs_done))}};
  for (const Parameter& curvature : curvatures_of(built_.manifold))
    row["c" + curvature.name.substr(std::string_view("curvature").size())] = curvature.value.item();
  try {
    row["loss"] = train_model();
    // The average is validated and kept, and training goes on from the weights themselves.
    const Archive trained = average_ ? built_.save_state() : Archive();
    if (average_) average_->apply();
    const Metrics validation = observer_.ranks != nullptr ? conclude_parallel_epoch(built_, *observer_.ranks)
                                                          : built_.model->validate();
    row.insert(validation.begin(), validation.end());
    for (const auto& [name, value] : row) {
      if (!std::isfinite(value)) throw NumericalError("{} is {}", name, value);
    }
    latest_state_ = built_.save_state();
    ++training_.epochs_done;
    choose_best(validation);
    if (average_) built_.load_state(latest_state_ = trained);
  } catch (const NumericalError& error) {
    throw NumericalError("epoch {}, {}", training_.epochs_done + 1, error.what());
  }
  history_.epochs.push_back(std::move(row));
  take_snapshot();
  show_progress(0);
}

void TrainingLoop::choose_best(const Metrics& validation) {
  if (validation.contains(monitor_) && best_epoch_ > 0) {
    const double gain = validation.at(monitor_) - history_.epochs.at(best_epoch_ - 1).at(monitor_);
    if (lower_is_better(monitor_, built_.model->metric_directions()) ? gain >= 0 : gain <= 0) return;
  }
  best_epoch_ = training_.epochs_done;
  best_state_ = latest_state_;
}

// Kept in memory after every epoch, because a disk is too slow for epochs of milliseconds.
void TrainingLoop::take_snapshot() {
  snapshot_ = {};
  snapshot_.put_all("training.", training_.save());
  if (average_) snapshot_.put_all("average.", average_->save());
  const Health& health = built_.manifold->health();
  snapshot_.put_number("health.clamped_points", static_cast<double>(health.clamped_points));
  snapshot_.put_number("health.largest_radius", health.largest_radius);
  snapshot_.put_number("health.curvature_hit_bound", health.curvature_hit_bound ? 1 : 0);
}

Archive TrainingLoop::checkpoint() const {
  Archive checkpoint = snapshot_;
  checkpoint.put_all("model.", best_state_);
  if (average_ || best_epoch_ != std::ssize(history_.epochs)) checkpoint.put_all("latest.", latest_state_);
  checkpoint.put_all("setup.", built_.model->save_setup());
  checkpoint.put_number("best_epoch", static_cast<double>(best_epoch_));
  checkpoint.put_text("history", history_.to_csv());
  checkpoint.put_text("config", to_yaml(built_.experiment.config()));
  checkpoint.put_text("digest.data", built_.dataset->digest);
  checkpoint.put_text("digest.split", built_.dataset->split_digest);
  return checkpoint;
}

}  // namespace horo
