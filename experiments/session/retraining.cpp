#include <limits>

#include <horo/experiments/session/retraining.hpp>
#include <horo/experiments/session/starting_weights.hpp>
#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>

namespace horo {
namespace {

// Without a log, since the run has said all that there is to say of the data.
BuiltModel prepared_anew(const Options& experiment, const Registry& registry) {
  BuiltModel built(experiment, registry, {});
  built.prepare();
  load_starting_weights(built, registry, {});
  return built;
}

void train(BuiltModel& built, Index most_epochs, const Registry& registry, const Observer& observer) {
  TrainingLoop loop(built, registry, {.log = {}, .stop = observer.stop});
  while (!loop.finished() && loop.training().epochs_done < most_epochs) loop.run_epoch();
  built.load_state(loop.best_state());
}

// Adds the means to `first`, and returns each fold's values of the scores that all folds have.
std::map<std::string, std::vector<double>> add_means(Metrics& first, const std::vector<Metrics>& others) {
  std::map<std::string, std::vector<double>> scores;
  for (const auto& [name, value] : first) {
    if (!name.starts_with("test_")) continue;
    std::vector<double> values{value};
    for (const Metrics& fold : others) {
      if (fold.contains(name)) values.push_back(fold.at(name));
    }
    if (values.size() > others.size()) scores[name] = values;
  }
  for (const auto& [name, values] : scores) first[cross_validated_name(name)] = mean_of(values);
  return scores;
}

}  // namespace

bool cross_validates(const Options& experiment) {
  return experiment.section("data").has("folds") && !experiment.section("data").has("fold");
}

std::string cross_validated_name(const std::string& test_score) {
  return "cv" + test_score.substr(test_score.find('_'));
}

Frame cross_validate(const Options& experiment, RunResult& result, const Registry& registry,
                     const Observer& observer) {
  const Index count = experiment.section("data").integer("folds");
  std::vector<Metrics> folds;
  std::map<std::string, std::vector<Metrics>> plain_folds;
  for (Index fold = 2; fold <= count; ++fold) {
    observer.log.note(fmt::format("training fold {} of {}", fold, count));
    BuiltModel built =
        prepared_anew(experiment.with("data.fold", Config::scalar(std::to_string(fold))), registry);
    train(built, std::numeric_limits<Index>::max(), registry, observer);
    folds.push_back(built.model->evaluate());
    if (result.baselines.empty()) continue;
    const DeviceScope on_cpu(Device::cpu);
    for (const Baseline& method : built.model->baselines().methods)
      plain_folds[method.name].push_back(method.scores.metrics);
  }
  for (auto& [name, metrics] : result.baselines) {
    if (plain_folds[name].size() == folds.size()) add_means(metrics, plain_folds[name]);
  }
  Frame table{.row_names = numbered_names("", 1, count)};
  for (const auto& [name, values] : add_means(result.metrics, folds)) {
    table.add_numbers(name, values);
    if (name == result.headline)
      result.metrics[cross_validated_name(name) + "_deviation"] = standard_deviation(values);
  }
  return table;
}

void refit(const BuiltModel& built, Index epochs, const Registry& registry, const Observer& observer) {
  // Beyond this, some more rows gain little.
  constexpr Index most_rows = 50'000;
  const Options settings = built.experiment.section("train");
  const auto* table = dynamic_cast<const TableDataset*>(built.dataset);
  if (settings.text("refit") == "never" || epochs == 0) return;
  if (table != nullptr && table->training_examples() == table->samples.rows()) return;
  // A run must resume without the file of its starting weights.
  if (settings.text("refit") == "auto" &&
      (table == nullptr || table->samples.rows() > most_rows || settings.has("weights")))
    return;
  BuiltModel again = prepared_anew(built.experiment.with("train.monitor", Config::scalar("last")), registry);
  if (table == nullptr || !again.model->train_on_all_rows()) {
    if (settings.text("refit") == "always") observer.log.warn("train.refit has no effect on this model");
    return;
  }
  observer.log.note(fmt::format("training again on all {} for {}, to predict new rows with (train.refit)",
                                counted(table->samples.rows(), "row"), counted(epochs, "epoch")));
  train(again, epochs, registry, observer);
  built.model->adopt_refit(again.save_state());
}

}  // namespace horo
