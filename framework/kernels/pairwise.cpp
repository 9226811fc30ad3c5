#include <horo/framework/core/parallel.hpp>
#include <horo/framework/kernels/pairwise.hpp>
#include <horo/framework/kernels/simd.hpp>

namespace horo::kernels {
namespace {

// These loops stay in registers and cache, so a task needs more of them than of a pass over memory.
Index pairwise_rows_per_task(Index columns, Index width) { return rows_per_task(columns * width / 8); }

}  // namespace

template <class T>
void pairwise_squares(const T* x, const T* y_transposed, T* out, Index rows, Index columns, Index width) {
  parallel_for(rows, pairwise_rows_per_task(columns, width), [=](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for_each_vector<T>(columns, [=]<class Vector>(Index j) {
        Vector total{};
        for (Index k = 0; k < width; ++k) {
          const Vector difference = x[i * width + k] - load<Vector>(y_transposed + k * columns + j);
          total += difference * difference;
        }
        store(out + i * columns + j, total);
      });
    }
  });
}

template <class T>
void pairwise_pull(const T* x, const T* y_transposed, const T* weights, T* out, Index rows, Index columns,
                   Index width) {
  parallel_for(rows, pairwise_rows_per_task(columns, width), [=](Index begin, Index end) {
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

template void pairwise_squares(const float*, const float*, float*, Index, Index, Index);
template void pairwise_squares(const double*, const double*, double*, Index, Index, Index);
template void pairwise_pull(const float*, const float*, const float*, float*, Index, Index, Index);
template void pairwise_pull(const double*, const double*, const double*, double*, Index, Index, Index);

}  // namespace horo::kernels
