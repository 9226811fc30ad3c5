#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/fused.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo::fused {
namespace {

Standardised standardise_by_ops(const Tensor& x, const Tensor& scale, const Tensor& shift, double eps) {
  const Tensor centre = mean(x, 0);
  const Tensor offsets = x - centre;
  const Tensor variance = mean(square(offsets), 0);
  return {offsets * (scale / sqrt(variance + eps)) + shift, centre.detach(), variance.detach()};
}

// The mean over each column of term(flat index, column).
template <class T, class Term>
Tensor column_means_of(const Tensor& x, const Term& term) {
  // A sum over this few rows loses little in float32, and the partial sums are added in double.
  constexpr Index strip = 64;
  const Index width = x.width();
  const Index chunk = round_up(rows_per_task(width), strip);
  const Tensor parts = Tensor::zeros({divide_up(x.rows(), chunk), width}, DType::float64);
  parallel_for(x.rows(), chunk, [&, term](Index begin, Index end) {
    double* totals = parts.data<double>() + begin / chunk * width;
    for (Index first = begin; first < end; first += strip) {
      for (Index column = 0; column < width; column += strip) {
        const Index count = std::min(strip, width - column);
        std::array<T, strip> sums{};
        for (Index row = first; row < std::min(first + strip, end); ++row) {
#pragma omp simd
          for (Index j = 0; j < count; ++j) sums[j] += term(row * width + column + j, column + j);
        }
        for (Index j = 0; j < count; ++j) totals[column + j] += sums[j];
      }
    }
  });
  return cast(sum(parts, 0) / static_cast<double>(x.rows()), x.dtype());
}

// A tensor like `x`, filled with term(flat index, column).
template <class T, class Term>
Tensor table_of(const Tensor& x, const Term& term) {
  Tensor result = Tensor::empty(x.shape(), x.dtype());
  parallel_evenly(x.rows(), rows_per_task(x.width()),
                  [term, out = result.data<T>(), width = x.width()](Index begin, Index end) {
                    for (Index row = begin; row < end; ++row) {
#pragma omp simd
                      for (Index j = 0; j < width; ++j) out[row * width + j] = term(row * width + j, j);
                    }
                  });
  return result;
}

// One op, because composed ones would pass over the batch a dozen times.
template <class T>
Standardised standardise_on_cpu(const Tensor& x, const Tensor& scale, const Tensor& shift, double eps) {
  const T* in = x.data<const T>();
  const Tensor centre = column_means_of<T>(x, [in](Index i, Index) { return in[i]; });
  const auto offset = [in, middle = centre.data<T>()](Index i, Index j) { return in[i] - middle[j]; };
  const Tensor variance =
      column_means_of<T>(x, [offset](Index i, Index j) { return offset(i, j) * offset(i, j); });
  const Tensor inverse = 1 / sqrt(variance + eps);
  const Tensor gain = scale.detach() * inverse;
  const Tensor y = table_of<T>(x, [offset, by = gain.data<T>(), plus = shift.data<const T>()](
                                      Index i, Index j) { return offset(i, j) * by[j] + plus[j]; });
  const auto backward = [x, scale, shift, kept = centre, offset, inverse, gain](const Tensor& grad) {
    const T* g = grad.data<const T>();
    const Tensor mean_grad = column_means_of<T>(x, [g](Index i, Index) { return g[i]; });
    const Tensor along =
        column_means_of<T>(x, [=](Index i, Index j) { return g[i] * offset(i, j); }) * inverse;
    shift.add_grad(mean_grad * static_cast<double>(x.rows()));
    scale.add_grad(along * static_cast<double>(x.rows()));
    const Tensor coefficients = along * inverse;
    x.add_grad(table_of<T>(x, [g, offset, by = gain.data<T>(), means = mean_grad.data<const T>(),
                               coefficient = coefficients.data<T>()](Index i, Index j) {
      return by[j] * (g[i] - means[j] - coefficient[j] * offset(i, j));
    }));
  };
  const auto composed = [=] { return standardise_by_ops(x, scale, shift, eps).values; };
  return {record(y, {x, scale, shift}, differentiable_as(composed, backward), "batch_norm"), centre,
          variance};
}

}  // namespace

Standardised standardise_batch(const Tensor& x, const Tensor& scale, const Tensor& shift, double eps) {
  if (!kernels::runs_on_cpu(x, scale, shift)) return standardise_by_ops(x, scale, shift, eps);
  return dispatch(x.dtype(), [&]<class T>() { return standardise_on_cpu<T>(x, scale, shift, eps); });
}

}  // namespace horo::fused
