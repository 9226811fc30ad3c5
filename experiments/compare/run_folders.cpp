#include <algorithm>
#include <map>
#include <set>

#include <horo/experiments/compare/comparison.hpp>
#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

// From run folders that were made by hand to a Comparison.
namespace {

struct FoundRun {
  ComparedRun run;
  std::map<std::string, std::string> settings;
};

// The settings are read unchecked, so that a run needs neither its data nor its plugins.
FoundRun read_run(const Path& path) {
  const RunFolder folder{path};
  if (!exists(folder.result()))
    throw InputError("{} {}, expected a run folder", path.string(),
                     exists(path) ? "has no result.json" : "does not exist");
  FoundRun found;
  found.run.folder = path;
  found.run.result = RunResult::read(folder.result());
  for (auto& setting : distinguishing_settings(read_experiment(folder.config().string())))
    found.settings.insert(std::move(setting));
  found.run.seed = parse_integer(found.settings["seed"]).value_or(0);
  found.settings.erase("seed");
  std::erase_if(found.settings, [](const auto& setting) { return setting.first.starts_with("plugins"); });
  if (found.run.result.geometry == flat_geometry)
    std::erase_if(found.settings, [](const auto& setting) { return is_curvature_key(setting.first); });
  return found;
}

std::set<std::string> keys_that_differ(const std::vector<FoundRun>& runs) {
  std::map<std::string, std::vector<std::string>> values;
  for (const FoundRun& found : runs) {
    for (const auto& [key, value] : found.settings) values[key].push_back(value);
  }
  std::set<std::string> keys;
  for (const auto& [key, all] : values) {
    const bool is_lacked = all.size() < runs.size() && !key.starts_with("geometry.");
    if (is_lacked || std::ranges::count(all, all.front()) < std::ssize(all)) keys.insert(key);
  }
  return keys;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): an empty metric is replaced
Comparison compare_runs(const std::vector<Path>& folders, std::string metric) {
  std::vector<FoundRun> runs;
  std::vector<std::string> known_metrics;
  for (const Path& folder : folders) {
    const RunResult& result = runs.emplace_back(read_run(folder)).run.result;
    if (metric.empty()) metric = result.headline;
    for (const auto& [name, value] : result.metrics) {
      if (std::ranges::count(known_metrics, name) == 0) known_metrics.push_back(name);
    }
  }
  if (known_metrics.empty())
    throw InputError("report: received only runs that did not complete, expected some with scores");
  if (std::ranges::count(known_metrics, metric) == 0)
    throw InputError("--metric: received {}, expected one of: {}.{}", excerpt(metric), listed(known_metrics),
                     suggestion(metric, known_metrics));

  const std::set<std::string> keys = keys_that_differ(runs);
  std::vector<Arm> arms;
  std::vector<std::string> warnings;
  for (const Path& folder : folders)
    Manifest(folder, {.warn = [&](const std::string& warning) { warnings.push_back(warning); }})
        .warn_of_changes();
  for (const auto& [run, settings] : runs) {
    Settings varied;
    std::ranges::copy_if(settings, std::back_inserter(varied),
                         [&](const auto& setting) { return keys.contains(setting.first); });
    if (varied.empty() && !keys.empty()) varied = {{*keys.begin(), "unset"}};
    auto arm = std::ranges::find(arms, varied, &Arm::varied);
    if (arm == arms.end()) arm = arms.insert(arm, {varied, {}});
    if (const auto twin = std::ranges::find(arm->runs, run.seed, &ComparedRun::seed); twin != arm->runs.end())
      warnings.push_back(fmt::format("{} has the settings and the seed of {}, so only one of them counts",
                                     run.folder.string(), twin->folder.string()));
    arm->runs.push_back(run);
  }
  const ComparedRun& first = runs.front().run;
  const auto other = std::ranges::find_if(
      runs, [&](const FoundRun& found) { return found.run.result.data_digest != first.result.data_digest; });
  if (other != runs.end())
    warnings.push_back(fmt::format("{} and {} were trained on different data", first.folder.string(),
                                   other->run.folder.string()));

  Comparison comparison(counted(std::ssize(runs), "run"), std::move(arms), metric, "");
  comparison.warnings.insert(comparison.warnings.begin(), warnings.begin(), warnings.end());
  return comparison;
}

}  // namespace horo
