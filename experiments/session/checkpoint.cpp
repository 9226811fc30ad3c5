#include <algorithm>
#include <array>
#include <fstream>

#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/session/checkpoint.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/text/records.hpp>

namespace horo {
namespace {

// The data may move or be converted, because its digest is checked. So may plugins.
bool may_change_after_start(const std::string& key, const std::array<std::string, 2>& values) {
  const bool is_location = std::ranges::all_of(
      values, [](const std::string& value) { return value.starts_with('/') || value == memory_path; });
  return key == "train.epochs" || key == "data.format" || key == "train.patience" ||
         key == "train.checkpoint_seconds" || key == "train.refit" || key == "baselines" ||
         key.starts_with("plugins") || (key.starts_with("data.") && is_location);
}

bool ends_with_line_end(const Path& file) {
  std::ifstream in(file, std::ios::binary);
  return in.seekg(-1, std::ios::end).get() == '\n';
}

}  // namespace

Archive read_checkpoint(const RunFolder& folder, const Registry& registry, const Log& log) {
  if (!exists(folder.checkpoint())) {
    throw InputError("{} {}, expected a run folder", folder.path.string(),
                     exists(folder.path) ? "has no checkpoint.safetensors" : "does not exist");
  }
  Archive checkpoint = Archive::read(folder.checkpoint());
  // Users may edit config.yaml, but one that is the start of the checkpoint's has lost its end.
  Manifest(folder.path, log).warn_of_changes(folder.config());
  const std::string settings = exists(folder.config()) ? read_file(folder.config()) : "";
  if (settings.size() + 1 < checkpoint.text("config").size() &&
      checkpoint.text("config").starts_with(settings))
    throw InputError("{} is missing or cut off, expected the settings of the run; copy it again",
                     folder.config().string());
  if (!registry.plugins.empty() && exists(folder.result()) &&
      !std::ranges::includes(registry.plugin_builds, RunResult::read(folder.result()).plugin_builds))
    log.warn(fmt::format("the plugins are not the builds that {} was trained with", folder.path.string()));
  return checkpoint;
}

void warn_if_unfinished(const RunFolder& folder, const Log& log) {
  if (!exists(folder.result())) return;
  const RunResult result = RunResult::read(folder.result());
  if (result.status == "completed") return;
  log.warn(fmt::format("{} has the status '{}', so this is the model of epoch {}", folder.path.string(),
                       result.status, result.best_epoch));
}

Config settings_in(const Archive& checkpoint, const std::string& source) {
  return parse_yaml(checkpoint.text("config"), {source, 0, {}, false, true});
}

Options continued_experiment(Config settings, const Archive& checkpoint, const Registry& registry,
                             const std::string& source) {
  Options now = check_experiment(std::move(settings), registry);
  const Options before = check_experiment(settings_in(checkpoint, source), registry);
  // The data may have moved, and is read as it was.
  if (const Options data = now.section("data");
      data.has("format") && data.text("format") == "auto" && before.section("data").has("format"))
    now = now.with("data.format", Config::scalar(before.section("data").text("format")));
  std::map<std::string, std::array<std::string, 2>> values;
  for (const auto& [key, value] : flat_settings(now.config())) values[key][0] = value;
  for (const auto& [key, value] : flat_settings(before.config())) values[key][1] = value;
  for (const auto& [key, pair] : values) {
    if (pair[0] == pair[1] || may_change_after_start(key, pair)) continue;
    throw InputError(
        "{}: {}: received {}, expected {}, which the run was trained with; only train.epochs, train.patience "
        "and the location of the data can change",
        source, key, excerpt(pair[0]), excerpt(pair[1]));
  }
  return now;
}

void restore_without_data(const BuiltModel& built, const Archive& checkpoint) {
  built.model->load_setup(checkpoint.under("setup."));
  built.load_state(checkpoint.under("model."));
}

void restore_with_data(const BuiltModel& built, const Archive& checkpoint, const std::string& source) {
  if (built.dataset->digest != checkpoint.text("digest.data") ||
      built.dataset->split_digest != checkpoint.text("digest.split")) {
    throw InputError("{}: the data has changed since this run was trained: received digest {}, expected {}",
                     source, built.dataset->digest, checkpoint.text("digest.data"));
  }
  built.load_state(checkpoint.under("model."));
}

Embedding read_run_embedding(const RunFolder& folder, const Archive& checkpoint, const Registry& registry) {
  if (!exists(folder.embedding()))
    throw InputError("{} has no embedding.tsv, expected a run that has completed", folder.path.string());
  Manifest(folder.path).require_unchanged(folder.embedding());
  const RunResult result = RunResult::read(folder.result());
  ManifoldPtr manifold =
      result.embeds_points ? geometry_of(settings_in(checkpoint, folder.path.string()), registry) : nullptr;
  // Training or a layer may have changed the curvature.
  if (manifold && manifold->has(Ability::constant_curvature) && manifold->c() != result.embedding_c)
    manifold = manifold->with_c(result.embedding_c);
  const std::vector<ManifoldPtr> spaces = manifold ? manifold->factor_spaces() : std::vector<ManifoldPtr>();
  for (std::size_t i = 0; i < std::min(spaces.size(), result.factors.size()); ++i) {
    if (spaces[i]->has(Ability::constant_curvature))
      spaces[i]->curvature().assign(Tensor::scalar(0 - result.factors[i].curvature));
  }
  Embedding embedding = read_embedding(folder.embedding(), manifold);
  // Release 0.1.0 stored no digests.
  if (!ends_with_line_end(folder.embedding()) ||
      (checkpoint.has("setup.names") && checkpoint.texts("setup.names").size() != embedding.names.size()))
    throw InputError("{} is cut off, expected it as the run wrote it; `horo resume` writes it anew",
                     folder.embedding().string());
  return embedding;
}

std::vector<std::string> read_display_names(const RunFolder& folder) {
  const Manifest manifest(folder.path);
  if (!manifest.lists(folder.display_names())) return {};
  manifest.require_unchanged(folder.display_names());
  RecordReader reader(folder.display_names(), read_file(folder.display_names()), {'\t', true, false, false});
  std::vector<std::string> names;
  Record record;
  for (reader.next(record); reader.next(record);) names.push_back(record.cells.back());
  return names;
}

std::map<std::string, Frame> read_tables(const RunFolder& folder) {
  const Manifest manifest(folder.path);
  std::map<std::string, Frame> tables;
  for (const Path& file : manifest.files()) {
    if (file.extension() != ".tsv" || file == folder.embedding() || file == folder.split() ||
        file == folder.display_names())
      continue;
    manifest.require_unchanged(file);
    tables[file.filename().string()] = read_frame(read_file(file), file.string());
  }
  return tables;
}

}  // namespace horo
