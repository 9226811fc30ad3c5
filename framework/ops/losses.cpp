#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/kernels/vector_math.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/losses.hpp>
#include <horo/framework/ops/reduction.hpp>

namespace horo {
namespace {

// Returns the summed loss, and leaves its gradient, softmax less target, in `slopes`.
template <class T>
double softmax_loss(const T* logits, std::span<const Index> labels, Index classes, double smoothing,
                    T* slopes) {
  const Index rows = std::ssize(labels);
  const double spread = smoothing / static_cast<double>(classes);
  double loss = 0;
  for (Index r = 0; r < rows; ++r) {
    const T* row = logits + r * classes;
    T* shifted = slopes + r * classes;
    const T peak = *std::max_element(row, row + classes);
    for (Index k = 0; k < classes; ++k) shifted[k] = row[k] - peak;
    loss -= (1 - smoothing) * shifted[labels[r]];
    if (smoothing > 0) loss -= spread * kernels::sum(shifted, classes);
  }
  kernels::exp(slopes, slopes, rows * classes);
  std::vector<double> totals(rows);
  for (Index r = 0; r < rows; ++r) {
    T* row = slopes + r * classes;
    totals[r] = kernels::sum(row, classes);
    const auto share = static_cast<T>(1 / totals[r]);
    for (Index k = 0; k < classes; ++k) row[k] = row[k] * share - static_cast<T>(spread);
    row[labels[r]] -= static_cast<T>(1 - smoothing);
  }
  kernels::log(totals.data(), totals.data(), rows);
  return loss + kernels::sum(totals.data(), rows);
}

}  // namespace

Tensor cross_entropy(const Tensor& logits, std::span<const Index> labels, double smoothing) {
  if (logits.rank() != 2 || logits.rows() != std::ssize(labels) || labels.empty()) {
    throw InputError(
        "cross_entropy: received logits {} and {} labels, expected [n, classes] and n labels, n > 0",
        to_string(logits.shape()), labels.size());
  }
  const Index classes = logits.width();
  for (const Index label : labels) {
    if (label < 0 || label >= classes) {
      throw InputError("cross_entropy: received label {}, expected 0 to {}", label, classes - 1);
    }
  }
  const auto rows = static_cast<double>(labels.size());
  const Tensor slopes = Tensor::empty(logits.shape(), logits.dtype());
  const double total = dispatch(logits.dtype(), [&]<class T>() {
    return softmax_loss(logits.data<T>(), labels, classes, smoothing, slopes.data<T>());
  });
  return record(
      Tensor::scalar(total / rows, logits.dtype()), {logits},
      [logits, slopes, rows](const Tensor& grad) { logits.add_grad(slopes * (grad.item() / rows)); });
}

Tensor binary_cross_entropy(const Tensor& logits, const Tensor& targets) {
  require_alike("binary_cross_entropy", logits, targets);
  return mean(softplus(logits) - logits * targets);
}

Tensor mean_squared_error(const Tensor& predictions, const Tensor& targets) {
  require_alike("mean_squared_error", predictions, targets);
  return mean(square(predictions - targets));
}

Tensor mean_absolute_error(const Tensor& predictions, const Tensor& targets) {
  require_alike("mean_absolute_error", predictions, targets);
  return mean(abs(predictions - targets));
}

}  // namespace horo
