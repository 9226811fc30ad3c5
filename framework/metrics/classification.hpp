#pragma once

#include <horo/framework/metrics/metrics.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// `accuracy`, `macro_f1` (over the classes that occur or are predicted) and `loss`, the mean cross-entropy.
/// Logits that are not finite are an error.
Metrics classification_metrics(const Tensor& logits, std::span<const Index> labels);
/// The same, with the items of `accuracy`.
ItemScores classification_scores(const Tensor& logits, std::span<const Index> labels);
MetricDirections classification_directions();

/// A warning if test_accuracy is not clearly above that of always naming the largest class of the test
/// labels.
std::vector<std::string> accuracy_warnings(const Metrics& scores, std::span<const Index> labels);

}  // namespace horo
