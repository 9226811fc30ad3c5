#pragma once

#include <span>

#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// `rmse`, `mae` and, unless the targets are all equal, `r2` with its items.
ItemScores regression_scores(std::span<const double> predictions, std::span<const double> targets);

}  // namespace horo
