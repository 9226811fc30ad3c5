#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/kernels/products.hpp>
#include <horo/framework/ops/sparse.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {

// The entries in CSR or CSC form. With both, the product and its gradient write each row from one thread.
struct SparseMatrix::Lines {
  Lines(Index count, std::span<const Entry> entries, Index Entry::* line, Index Entry::* position)
      : starts(count + 1), positions(entries.size()), values(entries.size()) {
    for (const Entry& entry : entries) ++starts[entry.*line + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Index> ends(starts);
    for (const Entry& entry : entries) {
      positions[ends[entry.*line]] = entry.*position;
      values[ends[entry.*line]++] = entry.value;
    }
  }

  template <class T>
  void multiply(kernels::Launch& on, const T* dense, Index width, T* out) const {
    const Index count = std::ssize(starts) - 1;
    if (!on.on_cpu()) {
      return on.items(count * width, kernels::SparseProduct<T>{out, on.read(starts, &uploaded),
                                                               on.read(positions, &uploaded),
                                                               on.read(values, &uploaded), dense, width});
    }
    const Index work_per_line = width * (1 + starts.back() / std::max<Index>(count, 1));
    parallel_for(count, rows_per_task(work_per_line), [&](Index begin, Index end) {
      for (Index line = begin; line < end; ++line) {
        kernels::for_each_vector<T>(width, [&]<class Value>(Index j) {
          Value sum{};
          for (Index k = starts[line]; k < starts[line + 1]; ++k)
            sum += static_cast<T>(values[k]) * kernels::load<Value>(dense + positions[k] * width + j);
          kernels::store(out + line * width + j, sum);
        });
      }
    });
  }

  std::vector<Index> starts;
  std::vector<Index> positions;
  std::vector<double> values;
  kernels::UploadCache uploaded;
};

SparseMatrix::SparseMatrix(Index rows, Index columns, std::span<const Entry> entries) {
  if (rows < 0 || columns < 0)
    throw InputError("sparse matrix: received shape [{}, {}], expected sizes from 0", rows, columns);
  for (const auto& [row, column, value] : entries) {
    if (row < 0 || row >= rows || column < 0 || column >= columns)
      throw InputError("sparse matrix: received an entry at [{}, {}], expected one within shape [{}, {}]",
                       row, column, rows, columns);
  }
  by_rows_ = std::make_shared<Lines>(rows, entries, &Entry::row, &Entry::column);
  by_columns_ = std::make_shared<Lines>(columns, entries, &Entry::column, &Entry::row);
}

Index SparseMatrix::rows() const { return std::ssize(by_rows_->starts) - 1; }

void SparseMatrix::for_each_entry(const std::function<void(const Entry&)>& visit) const {
  const Lines& lines = *by_rows_;
  for (Index row = 0; row < rows(); ++row) {
    for (Index k = lines.starts[row]; k < lines.starts[row + 1]; ++k)
      visit({row, lines.positions[k], lines.values[k]});
  }
}

Tensor matmul(const SparseMatrix& a, const Tensor& b) {
  if (b.rank() != 2 || b.rows() != a.columns()) {
    throw InputError("matmul: received shapes [{}, {}] and {}, expected [n, k] and [k, m]", a.rows(),
                     a.columns(), to_string(b.shape()));
  }
  kernels::Launch on(kernels::device_for(b));
  const Tensor product = on.empty({a.rows(), b.width()}, b.dtype());
  dispatch(b.dtype(),
           [&]<class T>() { a.by_rows_->multiply(on, on.read<T>(b), b.width(), on.write<T>(product)); });
  return record_linear(
      product, {b}, differentiable([a, b](const Tensor& grad) { b.add_grad(matmul(a.transposed(), grad)); }));
}

}  // namespace horo
