#include <algorithm>
#include <map>

#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/session/saved_run.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

// The data's files may move, because their digest is checked, and so may plugins.
bool may_change_after_start(const std::string& key, const std::array<std::string, 2>& values) {
  const bool is_file = values[0].starts_with('/') && values[1].starts_with('/');
  return key == "train.epochs" || key == "train.patience" || key == "train.checkpoint_seconds" ||
         key.starts_with("plugins") || (key.starts_with("data.") && is_file);
}

void require_same_settings(const Options& now, const Options& before, const Path& folder) {
  std::map<std::string, std::array<std::string, 2>> values;
  for (const auto& [key, value] : flat_settings(now.config())) values[key][0] = value;
  for (const auto& [key, value] : flat_settings(before.config())) values[key][1] = value;
  for (const auto& [key, pair] : values) {
    if (pair[0] == pair[1] || may_change_after_start(key, pair)) continue;
    throw InputError(
        "{}: {}: received {}, expected {}, which the run was trained with; only train.epochs, train.patience "
        "and the place of the data can change",
        folder.string(), key, excerpt(pair[0]), excerpt(pair[1]));
  }
}

Archive read_checkpoint(const RunFolder& folder) {
  if (!exists(folder.checkpoint())) {
    throw InputError("{} {}, expected a run folder", folder.path.string(),
                     exists(folder.path) ? "has no checkpoint.safetensors" : "does not exist");
  }
  return Archive::read(folder.checkpoint());
}

}  // namespace

SavedRun::SavedRun(const Path& folder, const Registry& registry, Log log)
    : folder_{folder}, registry_(&registry), log_(std::move(log)), checkpoint_(read_checkpoint(folder_)) {
  if (registry.plugins.empty() || !exists(folder_.result())) return;
  const std::set<std::string> trained_with = RunResult::read(folder_.result()).plugin_builds;
  if (!std::ranges::includes(registry.plugin_builds, trained_with))
    log_.warn(fmt::format("the plugins are not the builds that {} was trained with", folder.string()));
}

void SavedRun::warn_if_unfinished() const {
  if (!exists(folder_.result())) return;
  const RunResult result = RunResult::read(folder_.result());
  if (result.status == "completed") return;
  log_.warn(fmt::format("{} has the status '{}', so this is the model of epoch {}", folder_.path.string(),
                        result.status, result.best_epoch));
}

Options SavedRun::experiment(const std::vector<std::string>& overrides) const {
  Options now = load_experiment(folder_.config().string(), overrides, *registry_);
  const Config before = parse_yaml(checkpoint_.text("config"), {folder_.checkpoint().string(), 0, {}, false});
  require_same_settings(now, check_experiment(before, *registry_), folder_.path);
  return now;
}

BuiltModel SavedRun::model() const {
  warn_if_unfinished();
  BuiltModel built(experiment(), *registry_, log_);
  built.model->load_setup(checkpoint_.under("setup."));
  built.load_state(checkpoint_.under("model."));
  return built;
}

BuiltModel SavedRun::model_with_data(const std::vector<std::string>& overrides) const {
  BuiltModel built(experiment(overrides), *registry_, log_);
  built.prepare();
  if (built.dataset->digest != checkpoint_.text("digest.data") ||
      built.dataset->split_digest != checkpoint_.text("digest.split")) {
    throw InputError("{}: the data has changed since this run was trained: received digest {}, expected {}",
                     folder_.path.string(), built.dataset->digest, checkpoint_.text("digest.data"));
  }
  built.load_state(checkpoint_.under("model."));
  return built;
}

// How the training file was written says nothing about another file, but what its edges mean carries over.
Options SavedRun::other_data(const BuiltModel& trained, const Path& file,
                             const std::vector<std::string>& overrides) const {
  const Options own = trained.experiment.section("data");
  const std::string source = trained.model->file_source();
  std::vector<std::string> settings;
  for (const char* key : {"from", "to", "reverse", "closure"}) {
    if (own.text("type") == source && own.has(key))
      settings.push_back(fmt::format("data.{}={}", key, own.config().find(key)->text));
  }
  settings.insert(settings.end(), overrides.begin(), overrides.end());
  return data_settings(source, file, settings, *registry_);
}

Embedding SavedRun::embedding() const {
  if (!exists(folder_.embedding()))
    throw InputError("{} has no embedding.tsv, expected a run that has completed", folder_.path.string());
  const RunResult result = RunResult::read(folder_.result());
  return read_embedding(folder_.embedding(),
                        result.embeds_points ? make_manifold(result.geometry, result.embedding_c) : nullptr);
}

Metrics SavedRun::evaluate(const std::vector<std::string>& overrides) const {
  if (std::ranges::none_of(overrides,
                           [](const std::string& argument) { return argument.starts_with("data.path="); })) {
    warn_if_unfinished();
    return model_with_data(overrides).model->evaluate();
  }
  const BuiltModel trained = model();
  const Options own = trained.experiment.section("data");
  const Options other = other_data(trained, {}, overrides);
  if (std::error_code missing; own.has("path") && equivalent(own.path("path"), other.path("path"), missing))
    log_.warn(
        "this is the training file, so the scores include what was trained on; without data.path they are "
        "held out");
  return trained.model->evaluate_on(other);
}

void SavedRun::sample(Index count, std::uint64_t seed, std::ostream& out) const {
  const BuiltModel trained = model();
  Random random(seed, "sample");
  const Index clamped_before = trained.manifold->health().clamped_points;
  trained.model->sample(count, random, out);
  if (const Index clamped = trained.manifold->health().clamped_points - clamped_before; clamped > 0)
    log_.warn(fmt::format("draws went past the boundary of this precision, and were pulled back {}",
                          counted(clamped, "time")));
}

void SavedRun::apply(const Path& file, std::ostream& out, const std::vector<std::string>& overrides) const {
  const BuiltModel trained = model();
  trained.model->apply(other_data(trained, file, overrides), out);
}

}  // namespace horo
