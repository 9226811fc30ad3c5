#include <algorithm>
#include <array>

#include <horo/framework/backend/cpu/rows.hpp>
#include <horo/framework/backend/cpu/short_row.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/tensor/exact_mix.hpp>

namespace horo::kernels {
namespace {

template <int Count, bool Accumulate, class T>
void combine_some(const ScaledRows<T>* given, T* out, Index rows, Index width, Index stride) {
  std::array<ScaledRows<T>, Count> terms;  // a copy, which no store can change
  std::copy_n(given, Count, terms.begin());
  if (ShortRow<T>::fits(width)) {
    const ShortRow<T> row(width);
    for (Index r = 0; r < rows; ++r, out += stride) {
      Vector<T> total = static_cast<T>(terms[0].scales[r]) * row.load(terms[0].rows[r]);
      for (int k = 1; k < Count; ++k)
        total += static_cast<T>(terms[k].scales[r]) * row.load(terms[k].rows[r]);
      row.store(out, Accumulate ? total + row.load(out) : total);
    }
    return;
  }
  for (Index r = 0; r < rows; ++r, out += stride) {
    std::array<T, Count> scale{};
    for (int k = 0; k < Count; ++k) scale[k] = static_cast<T>(terms[k].scales[r]);
    for_each_vector<T>(width, [&]<class Vector>(Index i) {
      Vector total = scale[0] * load<Vector>(terms[0].rows[r] + i);
      for (int k = 1; k < Count; ++k) total += scale[k] * load<Vector>(terms[k].rows[r] + i);
      if constexpr (Accumulate) total += load<Vector>(out + i);
      store(out + i, total);
    });
  }
}

// A horizontal sum costs more than a short row does, so eight rows are reduced together. A short final group
// is padded with the last row, so that a row's result does not depend on its position.
template <class T, class Products>
void dots_of_rows(double* out, Index rows, const Products& products_of_row) {
  constexpr int lanes = lanes_of<T>;
  constexpr int together = std::min(8, lanes);
  for (Index first = 0; first < rows; first += together) {
    Vector<T> totals =
        totals_of<T, together>([&](int lane) { return products_of_row(std::min(first + lane, rows - 1)); });
    if constexpr (together < lanes) totals = pair_sums(totals, totals, std::make_index_sequence<lanes>());
    if (first + together <= rows) {
      for (int lane = 0; lane < together; ++lane) out[first + lane] = totals[lane];
    } else {
      for (int lane = 0; first + lane < rows; ++lane) out[first + lane] = totals[lane];
    }
  }
}

template <class T>
void dots_of_long_rows(const Rows<T> a, const Rows<T> b, double* out, Index rows, Index width) {
  using V = Vector<T>;
  constexpr int lanes = lanes_of<T>;
  // The last vector ends with the row, and so may overlap the one before.
  const Index last = width - lanes;
  V lane_indices{};
  for (int i = 0; i < lanes; ++i) lane_indices[i] = static_cast<T>(i);
  const auto is_new = lane_indices >= static_cast<T>(round_up(width, lanes) - width);
  dots_of_rows<T>(out, rows, [&](Index r) {
    V sum = is_new ? load<V>(a[r] + last) * load<V>(b[r] + last) : V();
    for (Index i = 0; i < last; i += lanes) sum += load<V>(a[r] + i) * load<V>(b[r] + i);
    return sum;
  });
}

}  // namespace

template <class T>
[[gnu::flatten]] void row_dots(Rows<T> a, Rows<T> b, double* out, Index rows, Index width) {
  const Index distinct = a.step == 0 && b.step == 0 ? std::min<Index>(rows, 1) : rows;
  if (width >= lanes_of<T>) {
    dots_of_long_rows(a, b, out, distinct, width);
  } else if (ShortRow<T>::fits(width)) {
    dots_of_rows<T>(out, distinct,
                    [&, row = ShortRow<T>(width)](Index r) { return row.load(a[r]) * row.load(b[r]); });
  } else {
    for (Index r = 0; r < distinct; ++r) {
      out[r] = sum_over<T>(
          width, [&]<class Vector>(Index i) { return load<Vector>(a[r] + i) * load<Vector>(b[r] + i); });
    }
  }
  for (Index r = distinct; r < rows; ++r) out[r] = out[0];
}

template <class T>
void combine_rows(std::span<const ScaledRows<T>> terms, T* out, Index rows, Index width, Index stride) {
  switch (terms.size()) {
    case 0:
      for (Index r = 0; r < rows; ++r) std::fill_n(out + r * stride, width, T{0});
      return;
    case 1:
      return combine_some<1, false>(terms.data(), out, rows, width, stride);
    case 2:
      return combine_some<2, false>(terms.data(), out, rows, width, stride);
    case 3:
      return combine_some<3, false>(terms.data(), out, rows, width, stride);
    default:
      combine_some<4, false>(terms.data(), out, rows, width, stride);
      for (const ScaledRows<T>& term : terms.subspan(4))
        combine_some<1, true>(&term, out, rows, width, stride);
  }
}

template <class T>
void total_of_rows(std::span<const ScaledRows<T>> terms, T* out, Index rows, Index width) {
  if (ShortRow<T>::fits(width)) {
    const ShortRow<T> row(width);
    Vector<T> total{};
    for (const ScaledRows<T>& term : terms) {
      for (Index r = 0; r < rows; ++r) total += static_cast<T>(term.scales[r]) * row.load(term.rows[r]);
    }
    return row.store(out, total);
  }
  for_each_vector<T>(width, [&]<class Vector>(Index i) {
    Vector total{};
    for (const ScaledRows<T>& term : terms) {
      // Each term's own sum does not wait for the others.
      Vector own{};
      for (Index r = 0; r < rows; ++r) own += static_cast<T>(term.scales[r]) * load<Vector>(term.rows[r] + i);
      total += own;
    }
    store(out + i, total);
  });
}

template <class T>
void combine_rows_exactly(const ScaledRows<T>& a, const ScaledRows<T>& b, T* out, Index rows, Index width) {
  for (Index r = 0; r < rows; ++r, out += width) {
    const auto a_scale = static_cast<T>(a.scales[r]);
    const auto b_scale = static_cast<T>(b.scales[r]);
    const T* x = a.rows[r];
    const T* y = b.rows[r];
    if (ShortRow<T>::fits(width)) {
      const ShortRow<T> row(width);
      const Vector<T> xs = row.load(x);
      Vector<T> mixed = row.load(y);
      for (int i = 0; i < lanes_of<T>; ++i) mixed[i] = exact_mix<T>(a_scale, xs[i], b_scale, mixed[i]);
      row.store(out, mixed);
      continue;
    }
#pragma omp simd
    for (Index i = 0; i < width; ++i) out[i] = exact_mix(a_scale, x[i], b_scale, y[i]);
  }
}

template void combine_rows_exactly(const ScaledRows<float>&, const ScaledRows<float>&, float*, Index, Index);
template void combine_rows_exactly(const ScaledRows<double>&, const ScaledRows<double>&, double*, Index,
                                   Index);
template void total_of_rows(std::span<const ScaledRows<float>>, float*, Index, Index);
template void total_of_rows(std::span<const ScaledRows<double>>, double*, Index, Index);
template void row_dots(Rows<float>, Rows<float>, double*, Index, Index);
template void row_dots(Rows<double>, Rows<double>, double*, Index, Index);
template void combine_rows(std::span<const ScaledRows<float>>, float*, Index, Index, Index);
template void combine_rows(std::span<const ScaledRows<double>>, double*, Index, Index, Index);

}  // namespace horo::kernels
