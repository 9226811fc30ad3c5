#include <algorithm>
#include <cmath>
#include <set>

#include <horo/experiments/runs/verdict.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

// The items that both have a score for.
struct PairedItems {
  PairedItems(const Baselines& all, const Baseline& method) : name(method.name) {
    const auto ours = all.model.items.find(all.metric);
    const auto theirs = method.scores.items.find(all.metric);
    if (ours == all.model.items.end() || theirs == method.scores.items.end()) return;
    if (ours->second.size() != theirs->second.size())
      throw Error("the baseline {} has {} of {}, expected the model's {}", name,
                  counted(std::ssize(theirs->second), "item"), all.metric, ours->second.size());
    for (std::size_t i = 0; i < ours->second.size(); ++i) {
      if (!std::isfinite(ours->second[i] - theirs->second[i])) continue;
      differences.push_back(ours->second[i] - theirs->second[i]);
      of_model.push_back(ours->second[i]);
    }
  }

  std::string name;
  std::vector<double> differences;
  std::vector<double> of_model;
};

}  // namespace

std::optional<Verdict> verdict_on(const Baselines& baselines, const RunResult& result) {
  std::vector<PairedItems> pairings;
  for (const Baseline& method : baselines.methods) {
    if (pairings.emplace_back(baselines, method).differences.empty()) pairings.pop_back();
  }
  if (pairings.empty()) return std::nullopt;
  const double sign = lower_is_better(baselines.metric, result.directions) ? -1 : 1;
  const PairedItems& best = *std::ranges::min_element(
      pairings, {}, [&](const PairedItems& paired) { return sign * mean_of(paired.differences); });
  const auto [low, high] = bootstrap_interval(best.differences);
  Verdict verdict{
      baselines.metric, best.name, mean_of(best.differences), low, high, std::ssize(best.differences)};

  // A few items that all differ alike give a narrow interval, but a sign test needs six.
  constexpr Index fewest_items = 6;
  const double own = mean_of(best.of_model);
  const bool is_clear = verdict.items >= fewest_items && (low > 0 || high < 0) &&
                        score_text(own) != score_text(own - verdict.difference);
  verdict.finding = !is_clear ? "no clear difference" : sign * verdict.difference > 0 ? "better" : "worse";
  const bool is_sample = result.metrics.contains(verdict.metric) &&
                         score_text(result.metrics.at(verdict.metric)) != score_text(own);
  verdict.text = fmt::format("The model {} the best plain method, {}: {} {} against {}{}, ",
                             !is_clear                     ? "is not clearly different from"
                             : verdict.finding == "better" ? "beats"
                                                           : "loses to",
                             best.name, metric_title(verdict.metric), score_text(own),
                             score_text(own - verdict.difference), is_sample ? " on a sample" : "");
  const std::string items = counted(verdict.items, baselines.item);
  verdict.text += verdict.items < fewest_items
                      ? fmt::format("over {}, too few to tell.", items)
                      : fmt::format("a difference of {:+.4f} [{:+.4f}, {:+.4f}] over {}.", verdict.difference,
                                    low, high, items);
  if (verdict.finding != "worse" && std::ranges::any_of(baselines.methods, &Baseline::is_fitted_on_sample))
    verdict.text += " Some plain methods were fitted on a sample, and may do better on all rows.";
  return verdict;
}

TextRows baseline_rows(const RunResult& result) {
  std::set<std::string> metrics;
  for (const auto& [name, scores] : result.baselines) {
    for (const auto& [metric, value] : scores) {
      if (result.metrics.contains(metric)) metrics.insert(metric);
    }
  }
  TextRows rows{{""}};
  for (const std::string& metric : metrics) rows[0].push_back(metric_title(metric));
  rows[0].emplace_back("method");
  const auto add = [&](const std::string& name, const Metrics& scores, const std::string& method) {
    rows.push_back({name});
    for (const std::string& metric : metrics)
      rows.back().push_back(scores.contains(metric) ? score_text(scores.at(metric)) : "");
    rows.back().push_back(method);
  };
  add("this run", result.metrics, result.model);
  for (const auto& [name, scores] : result.baselines)
    add(name, scores, result.baseline_methods.contains(name) ? result.baseline_methods.at(name) : "");
  return rows;
}

std::string run_summary(const RunResult& result) {
  TextRows scores;
  for (const auto& [name, value] : result.metrics) {
    if (!name.starts_with("train_") || name == result.headline)
      scores.push_back({name, score_text(value), scores_reconstruction(name) ? "(reconstruction)" : ""});
  }
  std::string plain;
  if (const std::optional<Verdict>& verdict = result.verdict) {
    TextRows rows;
    for (const auto& [name, metrics] : result.baselines) {
      if (metrics.contains(verdict->metric))
        rows.push_back({name, score_text(metrics.at(verdict->metric)), result.baseline_methods.at(name)});
    }
    plain = fmt::format("Plain methods, by {}:\n{}{}\n", metric_title(verdict->metric), aligned(rows, "  "),
                        verdict->text);
  }
  return fmt::format("{}{}\n{}{}", result.search ? result.search->text + "\n" : "", result.description(),
                     aligned(scores, "  "), plain);
}

bool scores_reconstruction(const std::string& metric) {
  const bool names_part = metric.starts_with("test_") || metric.starts_with("val_") ||
                          metric.starts_with("train_") || metric.starts_with("cv_");
  return !names_part &&
         (metric == "map" || metric == "mean_rank" || metric == "auc" || metric.ends_with("_auc"));
}

std::string metric_title(const std::string& metric) {
  return scores_reconstruction(metric) ? metric + " (reconstruction)" : metric;
}

}  // namespace horo
