#include <horo/framework/core/parallel.hpp>
#include <horo/framework/kernels/eigen.hpp>
#include <horo/framework/kernels/matrix_product.hpp>

namespace horo::kernels {
namespace {

constexpr Index multiplications_per_task = Index{1} << 18;

template <int Order, class T>
auto as_matrix(T* data, Index rows, Index columns) {
  using Matrix = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Order>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Matrix, Matrix>>(data, rows, columns);
}

// Each thread packs the whole of the factor that is not split, so the split runs along the longer side.
template <class A, class B, class Out>
void multiply_in_strips(const A& a, const B& b, Out out) {
  constexpr Index strip_multiple = 16;
  const Index tasks = std::clamp<Index>(out.size() * a.cols() / multiplications_per_task, 1, thread_count());
  const bool by_rows = out.rows() >= out.cols();
  const Index length = by_rows ? out.rows() : out.cols();
  parallel_for(length, round_up(divide_up(length, tasks), strip_multiple), [&](Index begin, Index end) {
    const Index row = by_rows ? begin : 0;
    const Index column = by_rows ? 0 : begin;
    const Index rows = by_rows ? end - begin : out.rows();
    const Index columns = by_rows ? out.cols() : end - begin;
    out.block(row, column, rows, columns).noalias() = a.middleRows(row, rows) * b.middleCols(column, columns);
  });
}

template <class T, class Use>
void with_matrix(Factor<T> factor, Index rows, Index columns, const Use& use) {
  if (factor.transposed) {
    use(as_matrix<Eigen::ColMajor>(factor.data, rows, columns));
  } else {
    use(as_matrix<Eigen::RowMajor>(factor.data, rows, columns));
  }
}

}  // namespace

template <class T>
void matrix_product(Factor<T> a, Factor<T> b, T* out, Index rows, Index depth, Index columns) {
  with_matrix(a, rows, depth, [&](const auto& left) {
    with_matrix(b, depth, columns, [&](const auto& right) {
      multiply_in_strips(left, right, as_matrix<Eigen::RowMajor>(out, rows, columns));
    });
  });
}

template void matrix_product(Factor<float>, Factor<float>, float*, Index, Index, Index);
template void matrix_product(Factor<double>, Factor<double>, double*, Index, Index, Index);

}  // namespace horo::kernels
