#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include <horo/experiments/compare/comparison.hpp>
#include <horo/experiments/compare/plain_methods.hpp>
#include <horo/experiments/compare/search.hpp>
#include <horo/experiments/runs/verdict.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

// The symmetric difference of the two arms' varied settings.
Settings differing_settings(const Arm& a, const Arm& b) {
  Settings found;
  for (const auto& [from, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const auto& setting : from->varied) {
      if (std::ranges::count(other->varied, setting) == 0) found.push_back(setting);
    }
  }
  return found;
}

// With both flat and curved arms, each curved arm's baseline is the most similar flat one. Otherwise the
// first arm is the baseline of all.
std::optional<std::size_t> baseline_of(const std::vector<Arm>& arms, std::size_t arm) {
  const Index flat_arms = std::ranges::count_if(arms, &Arm::is_flat);
  if (flat_arms == 0 || flat_arms == std::ssize(arms))
    return arm > 0 ? std::optional<std::size_t>(0) : std::nullopt;
  if (arms[arm].is_flat()) return std::nullopt;
  return std::ranges::min_element(arms, {},
                                  [&](const Arm& other) {
                                    return std::pair(!other.is_flat(),
                                                     differing_settings(other, arms[arm]).size());
                                  }) -
         arms.begin();
}

// The keys besides the geometry's in which two arms differ.
std::vector<std::string> confounders(const Arm& a, const Arm& b) {
  std::set<std::string> keys;
  for (const auto& [key, value] : differing_settings(a, b)) {
    if (!key.starts_with("geometry")) keys.insert(key);
  }
  return {keys.begin(), keys.end()};
}

bool shows_geometry_alone(const Arm& arm, const Arm& baseline, std::vector<std::string>& warnings) {
  if (!baseline.is_flat() || arm.is_flat()) return false;
  const std::vector<std::string> keys = confounders(arm, baseline);
  if (!keys.empty()) {
    warnings.push_back(
        fmt::format("[{}] and [{}] also differ in {}, so a difference need not come from the geometry",
                    arm.name(), baseline.name(), listed(keys)));
  }
  return keys.empty();
}

Contrast contrast_between(std::size_t arm, std::size_t baseline, Comparison& comparison) {
  const std::string& metric = comparison.metric;
  std::vector<double> differences;
  std::map<std::string, std::vector<std::string>> unpaired_seeds;
  for (const ComparedRun* ours : comparison.arms[arm].chosen()) {
    for (const ComparedRun* theirs : comparison.arms[baseline].chosen()) {
      if (ours->seed != theirs->seed) continue;
      const bool has_same_data = ours->result.data_digest == theirs->result.data_digest;
      if (has_same_data && ours->result.split_digest == theirs->result.split_digest) {
        differences.push_back(ours->result.metrics.at(metric) - theirs->result.metrics.at(metric));
      } else {
        unpaired_seeds[has_same_data ? "splits" : "data"].push_back(std::to_string(ours->seed));
      }
    }
  }
  for (const auto& [cause, seeds] : unpaired_seeds) {
    comparison.warnings.push_back(
        fmt::format("[{}] and [{}] have different {} for seed {}, so those runs are not paired",
                    comparison.arms[arm].name(), comparison.arms[baseline].name(), cause, listed(seeds)));
  }

  Contrast contrast{arm, baseline, std::ssize(differences)};
  contrast.is_about_geometry =
      shows_geometry_alone(comparison.arms[arm], comparison.arms[baseline], comparison.warnings);
  if (contrast.pairs > 0) contrast.difference = mean_of(differences);
  if (contrast.pairs < 2) return contrast;
  contrast.margin = margin_of_mean(differences);
  const bool is_gain = (contrast.difference < 0) == comparison.prefers_lower();
  // When both arms are nearly perfect, a consistent difference in the fifth digit means nothing.
  const double negligible = 1e-4 * std::abs(mean_of(comparison.arms[baseline].scores(metric)));
  // With two seeds, scores that count rows often give equal differences, and so an interval of zero width.
  const bool is_degenerate = contrast.pairs == 2 && contrast.margin < 1e-9 * std::abs(contrast.difference);
  const bool is_clear =
      !is_degenerate && std::abs(contrast.difference) > std::max(contrast.margin, negligible);
  using enum Contrast::Finding;
  contrast.finding = !is_clear ? unclear : is_gain ? better : worse;
  return contrast;
}

void warn_of_troubled_runs(const Arm& arm, const std::string& metric, std::vector<std::string>& warnings) {
  std::map<std::string, std::vector<const ComparedRun*>> troubles;
  for (const ComparedRun& run : arm.runs) {
    if (run.result.status != "completed") {
      troubles[run.result.status == "failed" ? "failed" : "did not finish"].push_back(&run);
    } else if (!run.result.metrics.contains(metric)) {
      troubles["gave no " + metric].push_back(&run);
    } else if (run.is_chosen && run.result.clamped_points > 0) {
      troubles["had points clamped at the boundary"].push_back(&run);
    }
  }
  for (const auto& [trouble, runs] : troubles) {
    const std::string& error = runs.front()->result.error;
    warnings.push_back(fmt::format("[{}] {} of {} {}, {}{}{}", arm.name(), runs.size(),
                                   counted(std::ssize(arm.runs), "run"), trouble,
                                   runs.size() > 1 ? "such as " : "namely ", runs.front()->folder.string(),
                                   error.empty() ? "" : ": " + error));
  }
}

// The warnings of the runs that count, each once. Those that differ only in their numbers are one.
void add_warnings_of_runs(const std::vector<Arm>& arms, std::vector<std::string>& warnings) {
  std::set<std::string> seen;
  for (const Arm& arm : arms) {
    for (const ComparedRun* run : arm.chosen()) {
      for (const std::string& warning : run->result.warnings) {
        const bool is_in_all = std::ranges::all_of(arms, [&](const Arm& other) {
          return std::ranges::all_of(other.chosen(), [&](const ComparedRun* each) {
            return std::ranges::count(each->result.warnings, warning) > 0;
          });
        });
        std::string kind = warning;
        std::erase_if(kind, [](char byte) { return byte >= '0' && byte <= '9'; });
        // The comparison says these in its own words.
        if (!warning.starts_with("points were clamped") && !warning.starts_with("the plain method") &&
            seen.insert(is_in_all ? kind : arm.name() + kind).second)
          warnings.push_back(is_in_all ? warning
                                       : fmt::format("[{}] seed {}: {}", arm.name(), run->seed, warning));
      }
    }
  }
}

// The least difference that matters: a tenth of a nat, a hundredth of a score that goes up to 1, or else 1%.
double least_that_matters(const Comparison& comparison, const Contrast& contrast) {
  if (comparison.metric.ends_with("likelihood") || comparison.metric.ends_with("elbo")) return 0.1;
  const double size = std::abs(mean_of(comparison.arms[contrast.baseline].scores(comparison.metric)));
  return 0.01 * (comparison.prefers_lower() ? size : std::max(size, 1.0));
}

std::string space_of(const Arm& arm) {
  return arm.chosen().front()->result.c > 0 ? "Hyperbolic" : "The geometry " + arm.geometry();
}

// The finding in words, and the settings under which it holds.
std::pair<std::string, std::string> wording(const Comparison& comparison, const Contrast& contrast) {
  const Arm& arm = comparison.arms[contrast.arm];
  const Arm& baseline = comparison.arms[contrast.baseline];
  const bool is_about_geometry = contrast.is_about_geometry;
  const bool has_one_curved_model = std::ranges::all_of(comparison.arms, [&](const Arm& other) {
    return other.is_flat() || other.geometry() == arm.geometry();
  });
  Settings context = arm.varied;
  std::erase_if(context, [&](const auto& setting) {
    return is_about_geometry && has_one_curved_model && setting.first == "geometry.type";
  });
  const std::string baseline_text = is_about_geometry ? "" : fmt::format(" [{}]", baseline.name());
  switch (contrast.finding) {
    case Contrast::Finding::better:
      return {is_about_geometry ? space_of(arm) + " is better" : "Better than" + baseline_text,
              settings_text(context)};
    case Contrast::Finding::worse:
      return {is_about_geometry ? "Euclidean is better" : "Worse than" + baseline_text,
              settings_text(context)};
    case Contrast::Finding::unclear:
      return {"No clear difference" + (is_about_geometry ? "" : " from" + baseline_text),
              settings_text(context)};
    default:
      return {"No verdict, for want of two seeds with the same data and split", settings_text(context)};
  }
}

}  // namespace

std::vector<const ComparedRun*> Arm::chosen() const {
  std::vector<const ComparedRun*> found;
  for (const ComparedRun& run : runs) {
    if (run.is_chosen) found.push_back(&run);
  }
  return found;
}

std::vector<double> Arm::scores(const std::string& metric) const {
  std::vector<double> values;
  for (const ComparedRun* run : chosen()) {
    if (run->result.metrics.contains(metric)) values.push_back(run->result.metrics.at(metric));
  }
  return values;
}

Index Arm::failures() const {
  return std::ranges::count_if(runs, [](const ComparedRun& run) { return run.result.status != "completed"; });
}

Comparison::Comparison(std::string title, std::vector<Arm> all_arms, std::string compared_metric,
                       std::string selection)
    : name(std::move(title)),
      arms(std::move(all_arms)),
      metric(std::move(compared_metric)),
      selection_metric(std::move(selection)) {
  for (Arm& arm : arms) {
    choose_runs(arm, metric, selection_metric);
    warn_of_troubled_runs(arm, metric, warnings);
    std::ranges::move(search_edge_warnings(arm, selection_metric), std::back_inserter(warnings));
  }
  const auto [fewest, most] =
      std::ranges::minmax_element(arms, {}, [](const Arm& arm) { return arm.runs.size(); });
  if (!arms.empty() && !selection_metric.empty() && fewest->runs.size() < most->runs.size()) {
    warnings.push_back(fmt::format(
        "[{}] chose among {} and [{}] among {}, which favours the first; a new comparison that tunes "
        "optimizer.lr over two or more values evens that out",
        most->name(), counted(std::ssize(most->runs), "run"), fewest->name(), fewest->runs.size()));
  }
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    if (const auto baseline = baseline_of(arms, arm))
      contrasts.push_back(contrast_between(arm, *baseline, *this));
  }
  add_warnings_of_runs(arms, warnings);
}

const Contrast* Comparison::contrast_of(std::size_t arm) const {
  const auto found = std::ranges::find(contrasts, arm, &Contrast::arm);
  return found == contrasts.end() ? nullptr : &*found;
}

bool Comparison::prefers_lower() const {
  MetricDirections declared;
  for (const Arm& arm : arms) {
    for (const ComparedRun& run : arm.runs)
      declared.insert(run.result.directions.begin(), run.result.directions.end());
  }
  return lower_is_better(metric, declared);
}

bool Comparison::has_search() const {
  return std::ranges::any_of(arms, [](const Arm& arm) { return !arm.runs.front().tuned.empty(); });
}

std::vector<std::string> Comparison::verdict() const {
  if (contrasts.empty()) return {"No verdict: there is only one arm."};
  std::vector<std::string> findings;
  std::map<std::string, std::vector<std::string>> contexts;
  const auto add = [&](const std::string& finding, const Contrast& contrast) {
    if (!contexts.contains(finding)) findings.push_back(finding);
    contexts[finding].push_back(wording(*this, contrast).second);
  };
  for (const Contrast& contrast : contrasts) add(wording(*this, contrast).first, contrast);
  for (const Contrast& contrast : contrasts) {
    const bool is_clear =
        contrast.finding == Contrast::Finding::better || contrast.finding == Contrast::Finding::worse;
    if (is_clear && std::abs(contrast.difference) < least_that_matters(*this, contrast))
      add(fmt::format("The difference is under {:.2g}, too small to matter for most uses",
                      least_that_matters(*this, contrast)),
          contrast);
    if (const std::optional<std::string> loss = loss_to_plain_method(*this, contrast)) add(*loss, contrast);
  }
  for (std::string& finding : findings) {
    const std::string where = fmt::format("{}", fmt::join(contexts[finding], "; "));
    finding += where.empty() ? "." : fmt::format(": {}.", where);
  }
  if (scores_reconstruction(metric))
    findings.emplace_back("That is reconstruction of the links that were trained on, and no prediction.");
  return findings;
}

}  // namespace horo
