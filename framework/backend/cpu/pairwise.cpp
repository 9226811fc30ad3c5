#include <array>

#include <horo/framework/backend/cpu/pairwise.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo::kernels {
namespace {

// These loops stay in registers and cache, so a task needs more elements than a memory-bound one does.
Index pairwise_rows_per_task(Index columns, Index width) { return rows_per_task(columns * width / 8); }

template <class Value, int Count, class T>
void squares_against(const T* row, const T* y_transposed, T* out, Index columns, Index width) {
  constexpr Index lanes = sizeof(Value) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  std::array<Value, Count> totals{};
  for (Index k = 0; k < width; ++k) {
#pragma GCC unroll 8
    for (int v = 0; v < Count; ++v) {
      const Value difference = row[k] - load<Value>(y_transposed + k * columns + v * lanes);
      totals[v] += difference * difference;
    }
  }
#pragma GCC unroll 8
  for (int v = 0; v < Count; ++v) store(out + v * lanes, totals[v]);
}

}  // namespace

template <class T>
void pairwise_squares(const T* x, const T* y_transposed, T* out, Index rows, Index columns, Index width) {
  parallel_evenly(rows, pairwise_rows_per_task(columns, width), [=](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const T* row = x + i * width;
      // Several sums at once hide the latency of each.
      constexpr int together = 8;
      constexpr Index step = together * lanes_of<T>;
      Index done = 0;
      for (; done + step <= columns; done += step)
        squares_against<Vector<T>, together>(row, y_transposed + done, out + i * columns + done, columns,
                                             width);
      for_each_vector<T>(
          columns,
          [=]<class Value>(Index j) {
            squares_against<Value, 1>(row, y_transposed + j, out + i * columns + j, columns, width);
          },
          done);
    }
  });
}

template <class T>
void pairwise_gradient(const T* x, const T* y_transposed, const T* weights, T* out, Index rows, Index columns,
                       Index width) {
  parallel_evenly(rows, pairwise_rows_per_task(columns, width), [=](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index k = 0; k < width; ++k) {
        const T coordinate = x[i * width + k];
        out[i * width + k] = 2 * sum_over<T>(columns, [=]<class Vector>(Index j) {
                               return load<Vector>(weights + i * columns + j) *
                                      (coordinate - load<Vector>(y_transposed + k * columns + j));
                             });
      }
    }
  });
}

// Each row of y is loaded once for several rows of x. A short final group is padded with the last row.
template <class T>
void pairwise_gradient_along_rows(const T* x, const T* y, Factor<T> weights, T* out, Index rows,
                                  Index columns, Index width) {
  constexpr int together = simd_bytes == 64 ? 8 : 4;
  const Index row_step = weights.transposed ? 1 : columns;
  const Index column_step = weights.transposed ? rows : 1;
  parallel_evenly(rows, pairwise_rows_per_task(columns, width), [=](Index begin, Index end) {
    for (Index first = begin; first < end; first += together) {
      for_each_vector<T>(width, [=]<class Value>(Index k) {
        std::array<Value, together> own;
        std::array<Value, together> totals;
        std::array<const T*, together> own_weights;
#pragma GCC unroll 8
        for (int i = 0; i < together; ++i) {
          const Index row = std::min(first + i, end - 1);
          own[i] = load<Value>(x + row * width + k);
          totals[i] = Value();
          own_weights[i] = weights.data + row * row_step;
        }
        for (Index j = 0; j < columns; ++j) {
          const auto other = load<Value>(y + j * width + k);
#pragma GCC unroll 8
          for (int i = 0; i < together; ++i) totals[i] += own_weights[i][j * column_step] * (own[i] - other);
        }
#pragma GCC unroll 8
        for (int i = 0; i < together; ++i)
          store(out + std::min(first + i, end - 1) * width + k, 2 * totals[i]);
      });
    }
  });
}

template void pairwise_gradient_along_rows(const float*, const float*, Factor<float>, float*, Index, Index,
                                           Index);
template void pairwise_gradient_along_rows(const double*, const double*, Factor<double>, double*, Index,
                                           Index, Index);
template void pairwise_squares(const float*, const float*, float*, Index, Index, Index);
template void pairwise_squares(const double*, const double*, double*, Index, Index, Index);
template void pairwise_gradient(const float*, const float*, const float*, float*, Index, Index, Index);
template void pairwise_gradient(const double*, const double*, const double*, double*, Index, Index, Index);

}  // namespace horo::kernels
