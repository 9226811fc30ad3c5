#include <horo/experiments/session/checkpoint.hpp>
#include <horo/experiments/session/saved_run.hpp>
#include <horo/experiments/settings/experiment.hpp>

namespace horo {

SavedRun::SavedRun(const Path& folder, const Registry& registry, Log log)
    : folder_{folder},
      registry_(&registry),
      log_(std::move(log)),
      checkpoint_(read_checkpoint(folder_, registry, log_)) {}

Options SavedRun::experiment(const std::vector<std::string>& overrides) const {
  Config settings = read_experiment(folder_.config().string());
  apply_overrides(settings, overrides);
  return continued_experiment(std::move(settings), checkpoint_, *registry_, folder_.path.string());
}

BuiltModel SavedRun::model() const {
  warn_if_unfinished(folder_, log_);
  BuiltModel built(experiment(), *registry_, log_);
  restore_without_data(built, checkpoint_);
  return built;
}

BuiltModel SavedRun::model_with_data(const std::vector<std::string>& overrides) const {
  BuiltModel built(experiment(overrides), *registry_, log_);
  built.prepare();
  restore_with_data(built, checkpoint_, folder_.path.string());
  return built;
}

Embedding SavedRun::embedding() const { return read_run_embedding(folder_, checkpoint_, *registry_); }

Session SavedRun::session() const { return Session::load(folder_.path, *registry_, {.log = log_}); }

Metrics SavedRun::evaluate(const std::vector<std::string>& overrides) const {
  return session().evaluate(Input().with(overrides));
}

void SavedRun::apply(const Path& file, std::ostream& out, const std::vector<std::string>& overrides) const {
  session().write_predictions(Input(file).with(overrides), out);
}

void SavedRun::sample(Index count, std::uint64_t seed, std::ostream& out) const {
  session().write_sample(count, seed, out);
}

}  // namespace horo
