#include <algorithm>

#include <fmt/format.h>

#include <horo/experiments/compare/plain_methods.hpp>
#include <horo/framework/analysis/statistics.hpp>

namespace horo {

std::optional<PlainRival> best_plain_method(const Comparison& comparison, const Arm& arm) {
  std::map<std::string, std::vector<double>> scores;
  std::map<std::string, std::vector<double>> differences;
  for (const ComparedRun* run : arm.chosen()) {
    for (const auto& [name, metrics] : run->result.baselines) {
      if (!metrics.contains(comparison.metric)) continue;
      scores[name].push_back(metrics.at(comparison.metric));
      differences[name].push_back(run->result.metrics.at(comparison.metric) - scores[name].back());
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
