#pragma once

#include <horo/experiments/compare/comparison.hpp>
#include <horo/experiments/training/observer.hpp>

namespace horo {

/// Where a comparison keeps its files, beside one folder of runs for each arm.
struct ComparisonFolder {
  Path path;

  Path plan() const { return path / "plan.json"; }
  Path report() const { return path / "report.html"; }
  Path plots() const { return path / "plots"; }
  Path summary(const std::string& extension) const { return path / ("comparison." + extension); }
  Path runs() const { return path / "runs.csv"; }
};

/// Where and how a plan is carried out.
struct ExecutionSettings {
  Path folder;
  /// Whether another plan's runs in that folder may be replaced.
  bool force = false;
  /// How many runs execute at once, sharing the threads; 0 is one for each thread, or one on a GPU.
  int jobs = 0;
  /// That of the `PlanRequest`.
  Input data = {};
};

/// Executes the runs of the plan that the folder does not hold yet, and writes the summaries and the report.
/// A failed run is counted, and the rest continue. Throws Interrupted once the runs in progress are saved.
Comparison run_comparison(const Plan& wanted, const ExecutionSettings& settings, const Registry& registry,
                          const Observer& observer = {});

/// Writes the summaries, the plots and the report.
void write_comparison(const Comparison& comparison, const ComparisonFolder& folder, const Log& log = {});

}  // namespace horo
