#pragma once

#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/training/built_model.hpp>
#include <horo/experiments/training/observer.hpp>

// The further models that a run may train after its own.

namespace horo {

/// Whether data.folds is set and data.fold is not.
bool cross_validates(const Options& experiment);

/// cv_X for test_X.
std::string cross_validated_name(const std::string& test_score);

/// Trains the other folds, and returns the test scores of each. `result` is that of the first. For each
/// test_X of the model and the plain methods it gains the mean cv_X, and for the headline cv_X_deviation.
Frame cross_validate(const Options& experiment, RunResult& result, const Registry& registry,
                     const Observer& observer);

/// If train.refit asks for it: trains the experiment again on all of its rows, and gives `built` the result.
void refit(BuiltModel& built, Index epochs, const Registry& registry, const Observer& observer);

}  // namespace horo
