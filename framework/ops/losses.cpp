#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/indexing.hpp>
#include <horo/framework/ops/kernels/reductions.hpp>
#include <horo/framework/ops/losses.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/ops/softmax.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

// Returns the summed loss, and leaves its gradient, softmax minus target, in `gradient`.
template <class T>
double softmax_loss(const T* logits, std::span<const Index> labels, Index classes, double smoothing,
                    T* gradient) {
  const Index rows = std::ssize(labels);
  const double uniform_target = smoothing / static_cast<double>(classes);
  double loss = 0;
  for (Index r = 0; r < rows; ++r) {
    const T* row = logits + r * classes;
    T* shifted = gradient + r * classes;
    const T peak = *std::max_element(row, row + classes);
    for (Index k = 0; k < classes; ++k) shifted[k] = row[k] - peak;
    loss -= (1 - smoothing) * shifted[labels[r]];
    if (smoothing > 0) loss -= uniform_target * kernels::sum(shifted, classes);
  }
  kernels::exp(gradient, gradient, rows * classes);
  std::vector<double> totals(rows);
  for (Index r = 0; r < rows; ++r) {
    T* row = gradient + r * classes;
    totals[r] = kernels::sum(row, classes);
    const auto inverse_total = static_cast<T>(1 / totals[r]);
    for (Index k = 0; k < classes; ++k) row[k] = row[k] * inverse_total - static_cast<T>(uniform_target);
    row[labels[r]] -= static_cast<T>(1 - smoothing);
  }
  kernels::log(totals.data(), totals.data(), rows);
  return loss + kernels::sum(totals.data(), rows);
}

// Returns the summed loss of a row, and leaves its gradient, sigmoid minus target, in `gradient`.
template <class T>
T logistic_loss(const T* logits, const T* targets, Index count, T* gradient, T* scratch) {
  // Anything lower is as good as zero, and would produce denormal numbers.
  constexpr T lowest_exponent = sizeof(T) == 4 ? -60 : -600;
  for (Index i = 0; i < count; ++i) gradient[i] = std::max(-std::abs(logits[i]), lowest_exponent);
  kernels::exp(gradient, gradient, count);
  kernels::log1p(gradient, scratch, count);
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    const T logit = logits[i];
    scratch[i] += logit * ((logit > 0 ? 1 : 0) - targets[i]);
    gradient[i] = (logit > 0 ? 1 : gradient[i]) / (1 + gradient[i]) - targets[i];
  }
  return kernels::sum(scratch, count);
}

// The mean loss, and its gradient times `scale`.
struct MeanLoss {
  Tensor value;
  Tensor gradient;
  double scale;
};

template <class T>
MeanLoss mean_softmax_loss(const Tensor& logits, std::span<const Index> labels, double smoothing) {
  const auto rows = static_cast<double>(labels.size());
  kernels::Launch on(kernels::device_for(logits));
  const Tensor gradient = on.empty(logits.shape(), logits.dtype());
  if (on.on_cpu()) {
    const double total =
        softmax_loss(on.read<T>(logits), labels, logits.width(), smoothing, on.write<T>(gradient));
    return {Tensor::scalar(total / rows, logits.dtype()), gradient, rows};
  }
  const Tensor losses = on.empty({logits.rows()}, logits.dtype());
  on.teams(logits.rows(), logits.width(),
           kernels::SoftmaxLoss<T>{on.write<T>(losses), on.write<T>(gradient), on.read<T>(logits),
                                   on.read(labels), logits.width(), smoothing, 1 / rows});
  return {sum(losses), gradient, 1};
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
  const MeanLoss loss =
      dispatch(logits.dtype(), [&]<class T>() { return mean_softmax_loss<T>(logits, labels, smoothing); });
  if (Tape::current() == nullptr) return loss.value;
  const auto composed = [logits, smoothing, chosen = as_column(Tensor::of_indices(labels))] {
    const Tensor losses = -log_softmax(logits);
    return (1 - smoothing) * mean(take_along_axis(losses, chosen, 1)) +
           (smoothing > 0 ? smoothing * mean(losses) : Tensor::scalar(0, logits.dtype()));
  };
  return record(
      loss.value, {logits},
      differentiable_as(composed, [logits, gradient = loss.gradient, scale = loss.scale](const Tensor& grad) {
        logits.add_grad(scale == 1 ? gradient * grad : gradient * (grad.item() / scale));
      }));
}

Tensor cross_entropy(const Tensor& logits, const Tensor& labels, double smoothing) {
  if (logits.rank() == 0 || labels.dtype() != DType::int64 || labels.shape() != logits.shape().without(-1)) {
    throw InputError(
        "cross_entropy: received logits {} and {} labels {}, expected [..., classes] and int64 [...]",
        to_string(logits.shape()), name_of(labels.dtype()), to_string(labels.shape()));
  }
  return cross_entropy(reshape(logits, {logits.rows(), logits.width()}), labels.values<const Index>(),
                       smoothing);
}

Tensor binary_cross_entropy_of_rows(const Tensor& logits, const Tensor& targets) {
  require_alike("binary_cross_entropy", logits, targets);
  const Index width = logits.width();
  kernels::Launch on(kernels::device_for(logits, targets));
  const Tensor gradient = on.empty(logits.shape(), logits.dtype());
  const Tensor losses = on.empty(logits.shape().without(-1), logits.dtype());
  dispatch(logits.dtype(), [&]<class T>() {
    const kernels::LogisticLoss<T> rows{on.write<T>(losses), on.write<T>(gradient), on.read<T>(logits),
                                        on.read<T>(targets), width};
    if (!on.on_cpu()) return on.teams(logits.rows(), width, rows);
    parallel_evenly(logits.rows(), rows_per_task(4 * width), [&](Index begin, Index end) {
      std::vector<T> scratch(width);
      for (Index row = begin; row < end; ++row) {
        rows.losses[row] = logistic_loss(rows.logits + row * width, rows.targets + row * width, width,
                                         rows.gradient + row * width, scratch.data());
      }
    });
  });
  return record(losses, {logits, targets}, differentiable([logits, targets, gradient](const Tensor& grad) {
                  if (logits.tracked())
                    logits.add_grad((Tape::current() == nullptr ? gradient : sigmoid(logits) - targets) *
                                    as_column(grad));
                  if (targets.tracked()) targets.add_grad(-logits * as_column(grad));
                }));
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
