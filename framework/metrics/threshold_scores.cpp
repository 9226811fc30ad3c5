#include <algorithm>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/index.hpp>
#include <horo/framework/metrics/threshold_scores.hpp>

namespace horo {

namespace {

double f1_of(Index hits, Index accepted, Index true_cases) {
  return 2 * static_cast<double>(hits) / static_cast<double>(accepted + true_cases);
}

}  // namespace

double best_threshold(std::span<const double> of_true, std::span<const double> of_false) {
  std::vector<std::pair<double, bool>> cases;
  cases.reserve(of_true.size() + of_false.size());
  for (const double value : of_true) cases.emplace_back(value, true);
  for (const double value : of_false) cases.emplace_back(value, false);
  std::ranges::sort(cases);
  double best = 0;
  double threshold = 0;
  Index hits = 0;
  for (Index i = 0; i < std::ssize(cases); ++i) {
    hits += cases[i].second ? 1 : 0;
    const bool is_last = i + 1 == std::ssize(cases);
    if (!is_last && cases[i + 1].first == cases[i].first) continue;
    if (const double f1 = f1_of(hits, i + 1, std::ssize(of_true)); f1 > best) {
      best = f1;
      threshold = std::midpoint(cases[i].first, cases[is_last ? i : i + 1].first);
    }
  }
  return threshold;
}

ItemScores threshold_scores(std::span<const double> of_true, std::span<const double> of_false,
                            double threshold) {
  const auto accepts = [&](double value) { return value <= threshold; };
  const Index hits = std::ranges::count_if(of_true, accepts);
  const Index accepted = hits + std::ranges::count_if(of_false, accepts);
  ItemScores scores{
      {{"f1", f1_of(hits, accepted, std::ssize(of_true))},
       {"precision", static_cast<double>(hits) / static_cast<double>(std::max<Index>(1, accepted))},
       {"recall", static_cast<double>(hits) / static_cast<double>(of_true.size())}}};
  if (!of_false.empty()) scores.metrics["auc"] = auc(of_true, of_false);
  const double f1 = scores.metrics.at("f1");
  const double unit = static_cast<double>(of_true.size() + of_false.size()) /
                      static_cast<double>(accepted + std::ssize(of_true));
  std::vector<double>& items = scores.items["f1"];
  items.reserve(of_true.size() + of_false.size());
  for (const double value : of_true) items.push_back(f1 + unit * (accepts(value) ? 2 - 2 * f1 : -f1));
  for (const double value : of_false) items.push_back(f1 - unit * (accepts(value) ? f1 : 0));
  return scores;
}

}  // namespace horo
