#pragma once

#include <horo/framework/metrics/metrics.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// `accuracy`, `macro_f1` (over the classes that occur or are predicted) and `loss`, the mean cross-entropy.
/// Logits that are not finite are an error.
Metrics classification_metrics(const Tensor& logits, std::span<const Index> labels);
MetricDirections classification_directions();

}  // namespace horo
