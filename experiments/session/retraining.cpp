#include <cmath>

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

}  // namespace

std::optional<Frame> cross_validate(const Options& experiment, Metrics& metrics, const std::string& headline,
                                    const Registry& registry, const Observer& observer) {
  const Options data = experiment.section("data");
  if (!data.has("folds") || data.has("fold")) return std::nullopt;
  std::vector<Metrics> folds{metrics};
  for (Index fold = 2; fold <= data.integer("folds"); ++fold) {
    observer.log.note(fmt::format("training fold {} of {}", fold, data.integer("folds")));
    BuiltModel built =
        prepared_anew(experiment.with("data.fold", Config::scalar(std::to_string(fold))), registry);
    train(built, std::numeric_limits<Index>::max(), registry, observer);
    folds.push_back(built.model->evaluate());
  }
  Frame table{.row_names = numbered_names("", 1, std::ssize(folds))};
  for (const auto& [name, first] : folds.front()) {
    if (!name.starts_with("test_")) continue;
    std::vector<double> values;
    for (const Metrics& fold : folds) values.push_back(fold.contains(name) ? fold.at(name) : NAN);
    table.add_numbers(name, values);
    // A mean over some of the folds would be taken for one over all.
    if (std::isnan(mean_of(values))) continue;
    const std::string own = "cv_" + name.substr(name.find('_') + 1);
    metrics[own] = mean_of(values);
    if (name == headline) metrics[own + "_deviation"] = standard_deviation(values);
  }
  return table;
}

void refit(const BuiltModel& built, Index epochs, const Registry& registry, const Observer& observer) {
  // Beyond this, some more rows gain little.
  constexpr Index most_rows = 50'000;
  const Options settings = built.experiment.section("train");
  const auto* table = dynamic_cast<const TableDataset*>(built.dataset);
  if (settings.text("refit") == "never" || epochs == 0) return;
  if (table != nullptr && (table->training_examples() == table->samples.rows() ||
                           (settings.text("refit") == "auto" && table->samples.rows() > most_rows)))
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
