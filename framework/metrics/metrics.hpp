#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace horo {

/// Scores by name. The prefixes `val_` and `test_` mean held-out data.
using Metrics = std::map<std::string, double>;

/// Scores, and for some of them the score of each row, node or link, of which they are the mean. An item that
/// was not scored is NaN.
struct ItemScores {
  Metrics metrics;
  std::map<std::string, std::vector<double>> items = {};

  /// Sets a score to the mean of its items.
  void add_mean(const std::string& name, std::vector<double> values) {
    metrics[name] = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    items[name] = std::move(values);
  }
  void merge(ItemScores other) {
    metrics.merge(other.metrics);
    items.merge(other.items);
  }
};

enum class Direction : std::uint8_t { minimise, maximise };

/// The direction of each metric, by its name or the last words of its name: "loss" also stands for "val_loss"
/// and "test_link_loss".
using MetricDirections = std::map<std::string, Direction>;

/// The direction of the longest declared name that matches.
inline std::optional<Direction> direction_of(std::string_view metric, const MetricDirections& declared) {
  for (;; metric.remove_prefix(metric.find('_') + 1)) {
    if (const auto found = declared.find(std::string(metric)); found != declared.end()) return found->second;
    if (metric.find('_') == std::string_view::npos) return std::nullopt;
  }
}

/// Guesses from the name's ending, for metrics with no declared direction, as in release 0.1.0.
inline bool lower_is_better(const std::string& name) {
  return std::ranges::any_of(std::array{"loss", "rank", "error", "distortion", "mse", "mae", "nll", "kl",
                                        "perplexity", "curvature", "bic"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

inline bool lower_is_better(const std::string& metric, const MetricDirections& declared) {
  const std::optional<Direction> direction = direction_of(metric, declared);
  return direction ? *direction == Direction::minimise : lower_is_better(metric);
}

/// With `prefix` before each name.
inline Metrics prefixed(const std::string& prefix, const Metrics& metrics) {
  Metrics result;
  for (const auto& [name, value] : metrics) result[prefix + name] = value;
  return result;
}

// A template, so that a braced list still means Metrics.
template <std::same_as<ItemScores> Scores>
ItemScores prefixed(const std::string& prefix, const Scores& scores) {
  ItemScores result{prefixed(prefix, scores.metrics)};
  for (const auto& [name, values] : scores.items) result.items[prefix + name] = values;
  return result;
}

}  // namespace horo
