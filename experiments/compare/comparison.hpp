#pragma once

#include <optional>

#include <horo/experiments/compare/plan.hpp>
#include <horo/experiments/runs/run_result.hpp>

namespace horo {

/// The baseline geometry. It is identified by name, because finished runs are read without a registry.
inline constexpr std::string_view flat_geometry = "euclidean";

/// Whether this is one of the settings that flat space ignores.
inline bool is_curvature_key(std::string_view key) {
  return key == "geometry.c" || key == "geometry.k" || key == "geometry.learn_c";
}

/// One run of an arm, for one seed and one point of the search.
struct ComparedRun {
  Path folder;
  Index seed = 0;
  Settings tuned;
  RunResult result;
  /// Whether it is the run selected for its arm and seed.
  bool is_chosen = false;
};

/// The runs that share their varied settings.
struct Arm {
  Settings varied;
  std::vector<ComparedRun> runs;

  std::string name() const { return varied.empty() ? "all runs" : settings_text(varied); }
  const std::string& geometry() const { return runs.front().result.geometry; }
  /// An arm that chooses its geometry is not, whatever it chose.
  bool is_flat() const { return geometry() == flat_geometry && !runs.front().result.search; }
  std::vector<const ComparedRun*> chosen() const;
  /// Of the chosen runs that have it.
  std::vector<double> scores(const std::string& metric) const;
  Index failures() const;
};

/// One arm against its baseline, seed by seed.
struct Contrast {
  enum class Finding : std::uint8_t { better, worse, unclear, too_few_pairs };

  std::size_t arm = 0;
  std::size_t baseline = 0;
  Index pairs = 0;
  /// The mean of the arm's score minus the baseline's, and half the width of its 95% interval.
  double difference = 0;
  double margin = 0;
  Finding finding = Finding::too_few_pairs;
  /// Whether the arm is curved, the baseline is flat, and they are otherwise the same.
  bool is_about_geometry = false;
};

/// Finished runs, and the conclusions drawn from them.
struct Comparison {
  /// Chooses each arm's run for each seed by `selection`, and pairs the arms.
  Comparison(std::string title, std::vector<Arm> all_arms, std::string compared_metric,
             std::string selection);

  std::string name;
  std::vector<Arm> arms;
  std::string metric;
  std::string selection_metric;
  std::vector<Contrast> contrasts;
  /// Whatever weakens the verdict: failures, unequal data, a search that ended at its edge, clamped points.
  std::vector<std::string> warnings;

  const Contrast* contrast_of(std::size_t arm) const;
  bool has_search() const;
  /// The direction of `metric`.
  bool prefers_lower() const;
  /// In sentences.
  std::vector<std::string> verdict() const;
};

/// Compares run folders. Runs whose settings differ only in the seed make one arm. If `metric` is empty, it
/// is the first run's main one.
Comparison compare_runs(const std::vector<Path>& folders, std::string metric = "");

}  // namespace horo
