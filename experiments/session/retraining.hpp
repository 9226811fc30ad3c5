#pragma once

#include <horo/experiments/training/built_model.hpp>
#include <horo/experiments/training/observer.hpp>

// The further models that a run may train after its own.

namespace horo {

/// If data.folds is set and data.fold is not: trains the other folds, and returns the test scores of each.
/// `metrics` are those of the first fold. For each test_X it gains the mean cv_X, and for the headline
/// cv_X_deviation.
std::optional<Frame> cross_validate(const Options& experiment, Metrics& metrics, const std::string& headline,
                                    const Registry& registry, const Observer& observer);

/// If train.refit asks for it: trains the experiment again on all of its rows, and gives `built` the result.
void refit(const BuiltModel& built, Index epochs, const Registry& registry, const Observer& observer);

}  // namespace horo
