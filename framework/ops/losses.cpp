#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/losses.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>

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

// Returns the summed loss of a row, and leaves its gradient, sigmoid less target, in `slopes`.
template <class T>
T logistic_loss(const T* logits, const T* targets, Index count, T* slopes, T* scratch) {
  // Anything lower is as good as zero, and would bring denormal numbers.
  constexpr T lowest_exponent = sizeof(T) == 4 ? -60 : -600;
  for (Index i = 0; i < count; ++i) slopes[i] = std::max(-std::abs(logits[i]), lowest_exponent);
  kernels::exp(slopes, slopes, count);
  kernels::log1p(slopes, scratch, count);
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    const T logit = logits[i];
    scratch[i] += logit * ((logit > 0 ? 1 : 0) - targets[i]);
    slopes[i] = (logit > 0 ? 1 : slopes[i]) / (1 + slopes[i]) - targets[i];
  }
  return kernels::sum(scratch, count);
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

Tensor binary_cross_entropy_of_rows(const Tensor& logits, const Tensor& targets) {
  require_alike("binary_cross_entropy", logits, targets);
  const Index width = logits.width();
  const Tensor slopes = Tensor::empty(logits.shape(), logits.dtype());
  const Tensor losses = Tensor::empty(logits.shape().without(-1), logits.dtype());
  dispatch(logits.dtype(), [&]<class T>() {
    parallel_evenly(logits.rows(), rows_per_task(4 * width), [&](Index begin, Index end) {
      std::vector<T> scratch(width);
      for (Index row = begin; row < end; ++row) {
        losses.data<T>()[row] = logistic_loss(logits.data<T>() + row * width, targets.data<T>() + row * width,
                                              width, slopes.data<T>() + row * width, scratch.data());
      }
    });
  });
  return record(losses, {logits, targets}, [logits, targets, slopes](const Tensor& grad) {
    if (logits.tracked()) logits.add_grad(slopes * as_column(grad));
    if (targets.tracked()) targets.add_grad(-logits * as_column(grad));
  });
}

Tensor binary_cross_entropy(const Tensor& logits, const Tensor& targets) {
  require_alike("binary_cross_entropy", logits, targets);
  const Index width = logits.rank() < 2 ? logits.size() : logits.width();
  const Shape rows{logits.size() / std::max<Index>(width, 1), width};
  return sum(binary_cross_entropy_of_rows(reshape(logits, rows), reshape(targets, rows))) /
         static_cast<double>(logits.size());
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
