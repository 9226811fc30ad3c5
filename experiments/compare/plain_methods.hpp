#pragma once

#include <horo/experiments/compare/comparison.hpp>

namespace horo {

/// A plain method beside an arm, seed by seed.
struct PlainRival {
  std::string name;
  double mean = 0;
  Index seeds = 0;
  /// The mean of the arm's score minus the method's, and half the width of its 95% interval.
  double difference = 0;
  double margin = 0;
};

/// Among the baselines of the arm's chosen runs; nothing if none has the compared score.
std::optional<PlainRival> best_plain_method(const Comparison& comparison, const Arm& arm);

/// A sentence without its full stop, if neither arm of the contrast clearly beats its best plain method.
std::optional<std::string> loss_to_plain_method(const Comparison& comparison, const Contrast& contrast);

}  // namespace horo
