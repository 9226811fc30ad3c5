#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <horo/experiments/compare/search.hpp>
#include <horo/experiments/compare/summary.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

// Lower is better.
double cost_of(const ComparedRun& run, const std::string& metric) {
  const auto score = run.result.metrics.find(metric);
  if (score == run.result.metrics.end()) return INFINITY;
  return lower_is_better(metric, run.result.directions) ? score->second : -score->second;
}

}  // namespace

void choose_runs(Arm& arm, const std::string& metric, const std::string& selection) {
  const auto cost = [&](const ComparedRun& run) {
    return std::pair(cost_of(run, selection), cost_of(run, "val_loss"));
  };
  std::map<Index, ComparedRun*> best;
  for (ComparedRun& run : arm.runs) {
    if (run.result.status != "completed" || !run.result.metrics.contains(metric)) continue;
    ComparedRun*& best_run = best[run.seed];
    if (best_run == nullptr || cost(run) < cost(*best_run)) best_run = &run;
  }
  for (const auto& [seed, run] : best) run->is_chosen = true;
}

std::vector<std::string> tuned_keys(std::span<const Arm> arms) {
  std::vector<std::string> keys;
  for (const Arm& arm : arms) {
    for (const ComparedRun& run : arm.runs) {
      for (const auto& [key, value] : run.tuned) {
        if (std::ranges::count(keys, key) == 0) keys.push_back(key);
      }
    }
  }
  return keys;
}

Settings usual_choice(const Arm& arm) {
  const std::vector<const ComparedRun*> chosen = arm.chosen();
  if (chosen.empty()) return {};
  Settings usual;
  for (const std::string& key : tuned_keys({&arm, 1})) {
    std::map<std::string, Index> votes;
    for (const ComparedRun* run : chosen) ++votes[value_of_key(run->tuned, key)];
    const std::string& value =
        std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
    if (!value.empty()) usual.emplace_back(key, value);
  }
  return usual;
}

std::vector<std::string> search_edge_warnings(const Arm& arm, const std::string& selection) {
  // A gain that the table's four decimals would not show is no reason to search further.
  constexpr double least_gain = 1e-4;
  std::vector<std::string> warnings;
  const Settings usual = usual_choice(arm);
  const std::vector<const ComparedRun*> chosen = arm.chosen();
  for (const auto& setting : usual) {
    const auto value_in = [&](const ComparedRun& run) {
      return parse_number(value_of_key(run.tuned, setting.first)).value_or(NAN);
    };
    const double value = parse_number(setting.second).value_or(0);
    const bool has_lower =
        std::ranges::any_of(arm.runs, [&](const ComparedRun& run) { return value_in(run) < value; });
    const bool has_higher =
        std::ranges::any_of(arm.runs, [&](const ComparedRun& run) { return value_in(run) > value; });
    if (value == 0 || has_lower == has_higher) continue;
    const Index wins = std::ranges::count_if(chosen, [&](const ComparedRun* winner) {
      return value_in(*winner) == value && std::ranges::none_of(arm.runs, [&](const ComparedRun& run) {
               return run.seed == winner->seed && value_in(run) != value &&
                      cost_of(run, selection) < cost_of(*winner, selection) + least_gain;
             });
    });
    if (2 * wins <= std::ssize(chosen)) continue;
    warnings.push_back(fmt::format(
        "[{}] {}={} is at the edge of the search, and won for {} of {}; try {} values with --tune",
        arm.name(), setting.first, setting.second, wins, counted(std::ssize(chosen), "seed"),
        has_lower ? "higher" : "lower"));
  }
  return warnings;
}

}  // namespace horo
