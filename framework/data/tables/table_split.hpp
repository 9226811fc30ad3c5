#pragma once

#include <horo/framework/config/options.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/data/split.hpp>

// Internal: which rows of a table are held out.

namespace horo {

std::vector<Option> split_options(const std::string& validation_fraction, const std::string& test_fraction);
/// The options `group`, `time`, `folds` and `fold`.
std::vector<Option> split_method_options();

/// What a split needs to know of each row.
struct SplitKeys {
  std::vector<Index> strata;
  /// At most one of these is not empty.
  std::vector<Index> groups = {};
  std::vector<double> times = {};
};

Split split_as_set(const SplitKeys& keys, const Options& data, std::uint64_t seed, const Log& log);

}  // namespace horo
