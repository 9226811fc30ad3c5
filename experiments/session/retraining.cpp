#include <cmath>
#include <limits>

#include <horo/experiments/session/retraining.hpp>
#include <horo/experiments/session/starting_weights.hpp>
#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

void train(BuiltModel& built, Index most_epochs, const std::string& monitor, const Registry& registry,
           const Observer& observer) {
  TrainingLoop loop(built, registry, {.log = {}, .stop = observer.stop}, monitor);
  while (!loop.finished() && loop.training().epochs_done < most_epochs) loop.run_epoch();
  built.load_state(loop.best_state());
}

// Each test score in each fold; NaN where it is undefined, as an AUC is without rows of a class.
std::map<std::string, std::vector<double>> test_scores_of(const std::vector<Metrics>& folds) {
  std::map<std::string, std::vector<double>> scores;
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (const auto& [name, value] : folds[fold]) {
      if (name.starts_with("test_")) scores.try_emplace(name, folds.size(), NAN).first->second[fold] = value;
    }
  }
  return scores;
}

std::vector<double> defined(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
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
  std::vector<Metrics> folds{result.metrics};
  std::map<std::string, std::vector<Metrics>> plain_folds;
  for (const auto& [name, metrics] : result.baselines) plain_folds[name] = {metrics};
  for (Index fold = 2; fold <= count; ++fold) {
    observer.log.note(fmt::format("training fold {} of {}", fold, count));
    // Without a log, since the run has said what there is to say of the data.
    BuiltModel built(experiment.with("data.fold", Config::scalar(std::to_string(fold))), registry, {});
    built.prepare();
    load_starting_weights(built, registry, {});
    train(built, std::numeric_limits<Index>::max(), "", registry, observer);
    folds.push_back(built.model->evaluate());
    if (result.baselines.empty()) continue;
    const DeviceScope on_cpu(Device::cpu);
    for (const Baseline& method : built.model->baselines().methods)
      plain_folds[method.name].push_back(method.scores.metrics);
  }
  for (auto& [name, metrics] : result.baselines) {
    for (const auto& [score, values] : test_scores_of(plain_folds[name]))
      metrics[cross_validated_name(score)] = mean_of(defined(values));
  }
  Frame table{.row_names = numbered_names("", 1, count)};
  for (const auto& [name, values] : test_scores_of(folds)) {
    table.add_numbers(name, values);
    const std::string mean = cross_validated_name(name);
    result.metrics[mean] = mean_of(defined(values));
    if (name == result.headline) result.metrics[mean + "_deviation"] = standard_deviation(defined(values));
    if (defined(values).size() < values.size())
      observer.log.warn(
          fmt::format("{} is the mean of {} of the {} folds, since the others' test rows leave it undefined",
                      mean, defined(values).size(), count));
    if (result.verdict && name == result.verdict->metric) {
      result.verdict->text += fmt::format(" That is the first fold; over all {}, {} is {} against {}.", count,
                                          mean, score_text(result.metrics.at(mean)),
                                          score_text(result.baselines.at(result.verdict->baseline).at(mean)));
    }
  }
  return table;
}

void refit(BuiltModel& built, Index epochs, const Registry& registry, const Observer& observer) {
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
  if (table == nullptr || !built.model->train_on_all_rows()) {
    if (settings.text("refit") == "always") observer.log.warn("train.refit has no effect on this model");
    return;
  }
  observer.log.note(fmt::format("training again on all {} for {}, to predict new rows with (train.refit)",
                                counted(table->samples.rows(), "row"), counted(epochs, "epoch")));
  // The same model starts over, since its file may have changed or have been a pipe.
  const Archive scored = built.save_state();
  const BuiltModel untrained(built.experiment, registry, {});
  untrained.model->load_setup(built.model->save_setup());
  built.load_state(untrained.save_state());
  load_starting_weights(built, registry, {});
  train(built, epochs, "last", registry, observer);
  built.model->adopt_refit(built.save_state());
  built.load_state(scored);
}

}  // namespace horo
