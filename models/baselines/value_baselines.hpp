#pragma once

#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/models/baseline.hpp>

// Plain methods that predict numbers, among them the 0 or 1 of each of several labels.

namespace horo {

struct ValueRows {
  FeatureMatrix features;
  /// [rows, targets], in float64.
  Tensor values;
};

struct ValueTask {
  ValueRows train;
  /// For choosing a method's settings; it may be empty.
  ValueRows validation;
  ValueRows scored;
  /// The model's own scorer, with its prefix.
  std::function<ItemScores(const Tensor& predictions, const Tensor& values)> score;
};

/// The training mean and, if the rows have features, ridge regression and the mean of the nearest rows.
std::vector<Baseline> value_baselines(const ValueTask& task);

}  // namespace horo
