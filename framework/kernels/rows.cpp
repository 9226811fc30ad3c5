#include <algorithm>
#include <array>
#include <cmath>

#include <horo/framework/kernels/rows.hpp>
#include <horo/framework/kernels/simd.hpp>

namespace horo::kernels {
namespace {

template <int Count, bool Accumulate, class T>
void combine_some(const ScaledRows<T>* terms, T* out, Index rows, Index width) {
  for (Index r = 0; r < rows; ++r, out += width) {
    std::array<T, Count> scale{};
    std::array<const T*, Count> row{};
    for (int k = 0; k < Count; ++k) {
      scale[k] = static_cast<T>(terms[k].scales[r]);
      row[k] = terms[k].rows[r];
    }
    for_each_vector<T>(width, [&]<class Vector>(Index i) {
      Vector total = scale[0] * load<Vector>(row[0] + i);
      for (int k = 1; k < Count; ++k) total += scale[k] * load<Vector>(row[k] + i);
      if constexpr (Accumulate) total += load<Vector>(out + i);
      store(out + i, total);
    });
  }
}

}  // namespace

template <class T>
void row_dots(const T* const* a, const T* const* b, double* out, Index rows, Index width) {
  for (Index r = 0; r < rows; ++r) {
    out[r] = sum_over<T>(
        width, [&]<class Vector>(Index i) { return load<Vector>(a[r] + i) * load<Vector>(b[r] + i); });
  }
}

template <class T>
void combine_rows(std::span<const ScaledRows<T>> terms, T* out, Index rows, Index width) {
  switch (terms.size()) {
    case 0:
      std::fill_n(out, rows * width, T{0});
      return;
    case 1:
      return combine_some<1, false>(terms.data(), out, rows, width);
    case 2:
      return combine_some<2, false>(terms.data(), out, rows, width);
    default:
      combine_some<3, false>(terms.data(), out, rows, width);
      for (const ScaledRows<T>& term : terms.subspan(3)) combine_some<1, true>(&term, out, rows, width);
  }
}

template <class T>
void combine_rows_exactly(const ScaledRows<T>& a, const ScaledRows<T>& b, T* out, Index rows, Index width) {
  for (Index r = 0; r < rows; ++r, out += width) {
    const auto a_scale = static_cast<T>(a.scales[r]);
    const auto b_scale = static_cast<T>(b.scales[r]);
    const T* x = a.rows[r];
    const T* y = b.rows[r];
#pragma omp simd
    for (Index i = 0; i < width; ++i) {
      // Kahan's sum of two products: the second fma recovers what rounding took from `product`.
      const T product = b_scale * y[i];
      out[i] = std::fma(a_scale, x[i], product) + std::fma(b_scale, y[i], -product);
    }
  }
}

template void combine_rows_exactly(const ScaledRows<float>&, const ScaledRows<float>&, float*, Index, Index);
template void combine_rows_exactly(const ScaledRows<double>&, const ScaledRows<double>&, double*, Index,
                                   Index);
template void row_dots(const float* const*, const float* const*, double*, Index, Index);
template void row_dots(const double* const*, const double* const*, double*, Index, Index);
template void combine_rows(std::span<const ScaledRows<float>>, float*, Index, Index);
template void combine_rows(std::span<const ScaledRows<double>>, double*, Index, Index);

}  // namespace horo::kernels
