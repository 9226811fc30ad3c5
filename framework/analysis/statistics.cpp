#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/backend/cpu/special.hpp>
#include <horo/framework/core/index.hpp>
#include <horo/framework/core/random.hpp>

namespace horo {

namespace {

double co_moment(std::span<const double> x, std::span<const double> y) {
  const double x_mean = mean_of(x);
  const double y_mean = mean_of(y);
  double total = 0;
  for (std::size_t i = 0; i < x.size(); ++i) total += (x[i] - x_mean) * (y[i] - y_mean);
  return total;
}

}  // namespace

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standard_deviation(std::span<const double> values) {
  return values.size() < 2 ? 0
                           : std::sqrt(co_moment(values, values) / static_cast<double>(values.size() - 1));
}

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<Index> order = indices(std::ssize(values));
  std::ranges::sort(order, {}, [&](Index i) { return values[i]; });
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    for (end = first + 1; end < order.size() && values[order[end]] == values[order[first]];) ++end;
    for (std::size_t i = first; i < end; ++i) ranks[order[i]] = static_cast<double>(first + end + 1) / 2;
  }
  return ranks;
}

std::optional<double> pearson(std::span<const double> x, std::span<const double> y) {
  const double denominator = std::sqrt(co_moment(x, x) * co_moment(y, y));
  return denominator > 0 ? std::optional(co_moment(x, y) / denominator) : std::nullopt;
}

std::optional<double> spearman(std::span<const double> x, std::span<const double> y) {
  return pearson(ranks_of(x), ranks_of(y));
}

namespace {

// The length of the prefix of `sorted` in which `holds`. It has no branch to mispredict, unlike
// partition_point.
template <class Predicate>
Index count_where(std::span<const double> sorted, const Predicate& holds) {
  Index first = 0;
  for (Index count = std::ssize(sorted); count > 1; count -= count / 2)
    first += holds(sorted[first + count / 2]) ? count / 2 : 0;
  return first + (!sorted.empty() && holds(sorted[first]) ? 1 : 0);
}

// Twice the number of values of `high` above each of `low`, so that a tie counts 1.
std::vector<double> half_wins(std::span<const double> low, std::span<const double> high) {
  std::vector<double> sorted(high.begin(), high.end());
  std::ranges::sort(sorted);
  std::vector<double> wins(low.size());
  std::ranges::transform(low, wins.begin(), [&](double value) {
    const Index below = count_where(sorted, [value](double other) { return other < value; });
    const Index not_above = count_where(sorted, [value](double other) { return !(value < other); });
    return static_cast<double>(2 * std::ssize(sorted) - below - not_above);
  });
  return wins;
}

}  // namespace

double auc(std::span<const double> low, std::span<const double> high) {
  // Sorting costs more than searching, so the shorter list is the sorted one.
  const bool is_swapped = low.size() < high.size();
  const std::vector<double> wins = is_swapped ? half_wins(high, low) : half_wins(low, high);
  const double counted = std::accumulate(wins.begin(), wins.end(), 0.0);
  const auto lows = static_cast<double>(low.size());
  const auto highs = static_cast<double>(high.size());
  return (is_swapped ? 2 * lows * highs - counted : counted) / lows / 2 / highs;
}

std::vector<double> auc_of_each(std::span<const double> low, std::span<const double> high) {
  std::vector<double> wins = half_wins(low, high);
  for (double& own : wins) own /= 2 * static_cast<double>(high.size());
  return wins;
}

double standard_error_of_chance_auc(std::ptrdiff_t count) {
  return std::sqrt(1 / (12 * static_cast<double>(count)));
}

double margin_of_mean(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  // ν / (ν + t²) follows Beta(ν/2, 1/2) and falls as |t| grows, so its 5% quantile gives the critical t.
  const double quantile = kernels::inverse_incomplete_beta((count - 1) / 2, 0.5, 0.05);
  return std::sqrt((count - 1) * (1 / quantile - 1) / count) * standard_deviation(values);
}

std::pair<double, double> bootstrap_interval(std::span<const double> values) {
  constexpr int resamples = 1000;
  // Longer lists are resampled at this length, and the deviations rescaled (Bickel, Götze and van Zwet 1997).
  constexpr Index most_drawn = 10'000;
  const Index count = std::ssize(values);
  const Index drawn = std::min(count, most_drawn);
  Random random(0, "bootstrap");
  std::vector<double> means(resamples);
  for (double& mean : means) {
    for (Index i = 0; i < drawn; ++i) mean += values[random.below(count)];
    mean /= static_cast<double>(drawn);
  }
  std::ranges::sort(means);
  const double shrink = std::sqrt(static_cast<double>(drawn) / static_cast<double>(count));
  const auto end_at = [&](int rank) { return std::lerp(mean_of(values), means[rank], shrink); };
  return {end_at(resamples / 40), end_at(resamples - 1 - resamples / 40)};
}

}  // namespace horo
