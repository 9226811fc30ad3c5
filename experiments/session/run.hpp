#pragma once

#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/training/observer.hpp>
#include <horo/framework/config/registry.hpp>

namespace horo {

/// Where a run goes.
struct Destination {
  /// If empty, a new folder under runs/, named after `name`.
  Path folder;
  std::string name = "run";
  /// Whether a run that is in the folder already may be replaced.
  bool force = false;
};

/// Where a run is kept, and how it ended.
struct FinishedRun {
  Path folder;
  RunResult result;
};

/// Trains a checked experiment and fills a run folder. Bad settings or data throw before the folder is
/// touched. A run that fails or is interrupted later keeps its last good checkpoint, and says so in its
/// result.
FinishedRun run_experiment(const Options& experiment, const Destination& destination,
                           const Registry& registry, const Observer& observer = {});

/// Continues a run from its checkpoint, with KEY=VALUE overrides such as train.epochs=100.
FinishedRun resume_run(const Path& folder, const std::vector<std::string>& overrides,
                       const Registry& registry, const Observer& observer = {});

}  // namespace horo
