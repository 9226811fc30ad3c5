#pragma once

#include <set>
#include <string>
#include <vector>

#include <horo/experiments/session/input.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

/// Dotted keys with their values as text.
using Settings = std::vector<std::pair<std::string, std::string>>;

/// "a=1, b=2".
std::string settings_text(const Settings& settings);

/// One point of an arm's search.
struct Trial {
  Settings tuned;
  /// The checked experiment, as YAML.
  std::string experiment;
  /// Whether it was added, between the search's own values, to give its arm as many trials as the others.
  bool is_added = false;
  bool operator==(const Trial&) const = default;
};

/// One arm: a combination of the varied settings, with its search.
struct PlannedArm {
  Settings varied;
  std::vector<Trial> trials;
  /// Of its data, which must stay the same until the comparison ends.
  std::string data_digest;
  bool operator==(const PlannedArm&) const = default;
};

/// Every run of a comparison: each trial of each arm, for each seed.
struct Plan {
  static constexpr Index most_runs = 10'000;

  std::string name;
  std::vector<PlannedArm> arms;
  Index first_seed = 0;
  Index seeds = 0;
  std::string metric;
  /// The score that chooses among the trials of one arm and seed.
  std::string selection_metric;
  std::set<std::string> plugin_builds;

  Index runs() const;
  /// Relative to the comparison's folder.
  Path run_folder(std::size_t arm, Index seed, std::size_t trial) const;
  /// Whether this is `earlier` with as many seeds or more, so that its runs still count.
  bool continues(const Plan& earlier) const;

  std::string to_json() const;
  static Plan read(const Path& path);
};

/// The arguments of `horo compare`.
struct PlanRequest {
  std::string experiment;
  /// KEY=VALUE.
  std::vector<std::string> overrides = {};
  /// KEY=A,B. Either list takes the place of the experiment's own.
  std::vector<std::string> vary = {};
  std::vector<std::string> tune = {};
  bool skips_search = false;
  /// Data in memory, in place of the experiment's. `ExecutionSettings` needs the same.
  Input data = {};
};

/// Checks every trial's settings and every arm's data, so that a mistake is found before any training.
Plan make_plan(const PlanRequest& request, const Registry& registry, const Log& log);

/// Throws if an arm's data or a plugin has changed since the plan was made.
void require_same_data(const Plan& plan, const Registry& registry);

}  // namespace horo
