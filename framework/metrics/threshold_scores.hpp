#pragma once

#include <span>

#include <horo/framework/metrics/metrics.hpp>

// Scores of a classifier that says yes to the values up to a threshold.
namespace horo {

/// The threshold with the best F1, midway between two values, so that it never parts equal ones. There must
/// be a true case.
double best_threshold(std::span<const double> of_true, std::span<const double> of_false);

/// `f1`, `precision` and `recall`, and `auc` if there are false cases. The items of `f1` are the true cases
/// and then the false ones. Each is F1 plus that case's influence on it, so that their mean varies as F1 does
/// (the delta method).
ItemScores threshold_scores(std::span<const double> of_true, std::span<const double> of_false,
                            double threshold);

}  // namespace horo
