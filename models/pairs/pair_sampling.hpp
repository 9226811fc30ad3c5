#pragma once

#include <limits>

#include <horo/framework/config/options.hpp>

namespace horo {

/// How examples are made from a graph's pairs. Negatives that are neither hard nor popular are uniform.
struct PairSampling {
  Index negatives = 0;
  /// The fraction of the negatives that are drawn from the anchor's `hard_pool` hard negatives.
  double hard = 0;
  Index hard_pool = 0;
  /// The fraction drawn in proportion to (how often a node is a positive)^0.75.
  double popular = 0;
  /// The fraction of the positives that are replaced by one of their own relatives.
  double two_step = 0;
  /// A pair is weighted by (the number of its anchor's relatives)^-balance.
  double balance = 0;
  /// An anchor with more relatives than this gets proportionally fewer hard negatives; 0 for no limit.
  Index hard_limit = 0;
  /// With more pairs than this, an epoch samples them instead of shuffling a list of all.
  Index shuffle_limit = std::numeric_limits<Index>::max();

  static std::vector<Option> options();
  static PairSampling from(const Options& options);
};

}  // namespace horo
