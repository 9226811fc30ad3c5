#pragma once

#include <map>
#include <string>

namespace horo {

/// Scores by name. The prefixes `val_` and `test_` mean held-out data.
using Metrics = std::map<std::string, double>;

/// Losses, ranks, errors and distortions should be low; every other score should be high.
inline bool lower_is_better(const std::string& name) {
  return name.ends_with("loss") || name.ends_with("rank") || name.ends_with("error") ||
         name.ends_with("distortion");
}

inline Metrics prefixed(const std::string& prefix, const Metrics& metrics) {
  Metrics result;
  for (const auto& [name, value] : metrics) result[prefix + name] = value;
  return result;
}

}  // namespace horo
