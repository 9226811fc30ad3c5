#include <cmath>

#include <horo/experiments/session/cross_validation.hpp>
#include <horo/experiments/session/starting_weights.hpp>
#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/analysis/statistics.hpp>

namespace horo {
namespace {

// The first fold has said all that there is to say of the data.
Metrics scores_of_fold(const Options& experiment, Index fold, const Registry& registry,
                       const Observer& observer) {
  BuiltModel built(experiment.with("data.fold", Config::scalar(std::to_string(fold))), registry, {});
  built.prepare();
  load_starting_weights(built, registry, {});
  TrainingLoop loop(built, registry, {.log = {}, .stop = observer.stop});
  while (!loop.finished()) loop.run_epoch();
  built.load_state(loop.best_state());
  return built.model->evaluate();
}

}  // namespace

std::optional<Frame> cross_validate(const Options& experiment, Metrics& metrics, const std::string& headline,
                                    const Registry& registry, const Observer& observer) {
  const Options data = experiment.section("data");
  if (!data.has("folds") || data.has("fold")) return std::nullopt;
  std::vector<Metrics> folds{metrics};
  for (Index fold = 2; fold <= data.integer("folds"); ++fold) {
    observer.log.note(fmt::format("training fold {} of {}", fold, data.integer("folds")));
    folds.push_back(scores_of_fold(experiment, fold, registry, observer));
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

}  // namespace horo
