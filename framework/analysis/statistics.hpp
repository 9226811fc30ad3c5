#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace horo {

double mean_of(std::span<const double> values);
/// The sample standard deviation, which divides by n - 1; 0 for one value.
double standard_deviation(std::span<const double> values);

/// Ranks start at 1; tied values get the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values);

/// Nothing if either side is constant.
std::optional<double> pearson(std::span<const double> x, std::span<const double> y);
std::optional<double> spearman(std::span<const double> x, std::span<const double> y);

/// The area under the ROC curve: the probability that a value of `low` is below one of `high`, with
/// ties counted as a half.
double auc(std::span<const double> low, std::span<const double> high);
/// That probability for each value of `low`.
std::vector<double> auc_of_each(std::span<const double> low, std::span<const double> high);
/// The standard error of the AUC of random scores, for `count` values of one class and far more of the other.
double standard_error_of_chance_auc(std::ptrdiff_t count);

/// Half the width of the 95% confidence interval of the mean of two or more values, by Student's t.
double margin_of_mean(std::span<const double> values);

/// The 95% percentile interval of the mean of one or more values, from 1,000 seeded resamples.
std::pair<double, double> bootstrap_interval(std::span<const double> values);

}  // namespace horo
