#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>

namespace horo {

/// Scores by name. The prefixes `val_` and `test_` mean held-out data.
using Metrics = std::map<std::string, double>;

/// The end of a score's name says which way is better: these should be low, and all others high.
inline bool lower_is_better(const std::string& name) {
  return std::ranges::any_of(std::array{"loss", "rank", "error", "distortion", "mse", "mae", "nll", "kl",
                                        "perplexity", "curvature", "bic"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

/// With `prefix` before each name.
inline Metrics prefixed(const std::string& prefix, const Metrics& metrics) {
  Metrics result;
  for (const auto& [name, value] : metrics) result[prefix + name] = value;
  return result;
}

}  // namespace horo
