#include <algorithm>

#include <fmt/format.h>

#include <horo/experiments/compare/plain_methods.hpp>
#include <horo/framework/analysis/statistics.hpp>

namespace horo {

std::optional<PlainRival> best_plain_method(const Comparison& comparison, const Arm& arm) {
  std::map<std::string, std::vector<double>> scores;
  std::map<std::string, std::vector<double>> differences;
  std::string metric = comparison.metric;
  for (const ComparedRun* run : arm.chosen()) {
    const RunResult& result = run->result;
    // An ELBO is only a bound, and so is not what a run sets beside an exact likelihood.
    if (comparison.metric.ends_with("elbo") && result.verdict) metric = result.verdict->metric;
    for (const auto& [name, metrics] : result.baselines) {
      if (!metrics.contains(metric) || !result.metrics.contains(metric)) continue;
      scores[name].push_back(metrics.at(metric));
      differences[name].push_back(result.metrics.at(metric) - scores[name].back());
    }
  }
  if (scores.empty()) return std::nullopt;
  const double sign = comparison.prefers_lower() ? -1 : 1;
  const auto& [name, leads] = *std::ranges::min_element(
      differences, {}, [&](const auto& method) { return sign * mean_of(method.second); });
  return PlainRival{name, mean_of(scores[name]), std::ssize(leads), mean_of(leads),
                    leads.size() > 1 ? margin_of_mean(leads) : 0};
}

std::optional<std::string> loss_to_plain_method(const Comparison& comparison, const Contrast& contrast) {
  const std::optional<PlainRival> first = best_plain_method(comparison, comparison.arms[contrast.arm]);
  const std::optional<PlainRival> second = best_plain_method(comparison, comparison.arms[contrast.baseline]);
  if (!first || !second || first->seeds < 2 || second->seeds < 2) return std::nullopt;
  const double sign = comparison.prefers_lower() ? -1 : 1;
  const auto wins = [&](const PlainRival& plain) { return sign * plain.difference > plain.margin; };
  const auto loses = [&](const PlainRival& plain) { return sign * plain.difference < -plain.margin; };
  if (wins(*first) || wins(*second)) return std::nullopt;
  return fmt::format("{} the plain method {}",
                     loses(*first) && loses(*second) ? "Both arms lose to" : "Neither arm clearly beats",
                     first->name);
}

}  // namespace horo
