#pragma once

#include <horo/framework/tensor/tensor.hpp>

// A loss is a mean unless it says otherwise: over rows for cross_entropy, and over elements for the others.
namespace horo {

/// -ln softmax(logits)[label], for logits [n, classes]. `smoothing` spreads that fraction of each
/// label over all classes.
Tensor cross_entropy(const Tensor& logits, std::span<const Index> labels, double smoothing = 0);
/// The same for logits [..., classes] and int64 labels [...].
Tensor cross_entropy(const Tensor& logits, const Tensor& labels, double smoothing = 0);
/// For targets from 0 to 1, taken on logits so that it cannot overflow.
Tensor binary_cross_entropy(const Tensor& logits, const Tensor& targets);
/// The same, summed along each row: [..., n] gives [...].
Tensor binary_cross_entropy_of_rows(const Tensor& logits, const Tensor& targets);
Tensor mean_squared_error(const Tensor& predictions, const Tensor& targets);
Tensor mean_absolute_error(const Tensor& predictions, const Tensor& targets);

}  // namespace horo
