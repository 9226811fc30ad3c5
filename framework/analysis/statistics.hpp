#pragma once

#include <optional>
#include <span>
#include <vector>

namespace horo {

double mean_of(std::span<const double> values);
/// With n - 1 below the line; 0 for one value.
double standard_deviation(std::span<const double> values);

/// From 1; tied values share the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values);

/// Nothing if either side is constant.
std::optional<double> pearson(std::span<const double> x, std::span<const double> y);
std::optional<double> spearman(std::span<const double> x, std::span<const double> y);

/// The chance that a value of `low` is below one of `high`, with ties counted a half: the area under the ROC
/// curve.
double auc(std::span<const double> low, std::span<const double> high);

/// Half the width of the 95% confidence interval of the mean of two or more values, by Student's t.
double margin_of_mean(std::span<const double> values);

}  // namespace horo
