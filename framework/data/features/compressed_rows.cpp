#include <algorithm>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/data/features/compressed_rows.hpp>

namespace horo {

// American flag sort: each swap puts one entry in its row for good.
CompressedRows::CompressedRows(SparseEntries entries)
    : starts_(entries.rows + 1),
      column_of_(std::move(entries.column_of)),
      values_(std::move(entries.values)) {
  std::vector<std::int32_t>& row_of = entries.row_of;
  for (const std::int32_t row : row_of) ++starts_[row + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<Index> next = starts_;
  for (Index row = 0; row < entries.rows; ++row) {
    while (next[row] < starts_[row + 1]) {
      const Index from = next[row];
      const Index to = next[row_of[from]]++;
      std::swap(row_of[from], row_of[to]);
      std::swap(column_of_[from], column_of_[to]);
      const double displaced = values_[to];
      values_.set(to, values_[from]);
      values_.set(from, displaced);
    }
  }
}

Tensor CompressedRows::gather(std::span<const Index> rows, std::span<const Index> place_of_column,
                              Index width) const {
  Tensor dense =
      Tensor::empty({std::ssize(rows), width}, values_.is_float32() ? DType::float32 : DType::float64);
  dispatch(dense.dtype(), [&]<class T>() {
    parallel_for(std::ssize(rows), rows_per_task(width / 8), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        T* out = dense.data<T>() + i * width;
        std::fill_n(out, width, T{0});
        for (Index k = starts_[rows[i]]; k < starts_[rows[i] + 1]; ++k) {
          if (const Index place = place_of_column[column_of_[k]]; place >= 0)
            out[place] += static_cast<T>(values_[k]);
        }
      }
    });
  });
  return dense;
}

}  // namespace horo
