#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/pairwise.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/flat_formulas.hpp>
#include <horo/framework/ops/kernels/moves.hpp>
#include <horo/framework/ops/kernels/products.hpp>
#include <horo/framework/ops/matrix_product.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/row_op.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/in_place.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

// Small matrices of a batch go to one thread each, and large ones are split by their kernels.
template <class Body>
void for_each_matrix(Index batches, Index work_of_each, const Body& body) {
  parallel_for(batches, rows_per_task(work_of_each / 8), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) body(i);
  });
}

// BLAS reads a row-major matrix as its transpose, so it is given Cᵀ = Bᵀ·Aᵀ.
template <class T>
void multiply_on_gpu(kernels::Launch& on, const StoredFactor& a, const StoredFactor& b,
                     const ProductSizes& sizes, const Tensor& bias, const Tensor& product) {
  const auto [batches, rows, depth, columns] = sizes;
  T* out = on.update<T>(product);
  if (bias.defined())
    on.items(product.size(), kernels::CopyRuns<T>{out, on.read<T>(bias), columns, columns, 0});
  if (product.size() == 0 || depth == 0) return;
  on.push({.is_float32 = std::is_same_v<T, float>,
           .transposes_a = b.transposed,
           .transposes_b = a.transposed,
           .adds = bias.defined(),
           .m = columns,
           .n = rows,
           .k = depth,
           .batches = batches,
           .a = on.read<T>(b.tensor),
           .b = on.read<T>(a.tensor),
           .c = out});
}

Tensor recorded_product(const StoredFactor& a, const StoredFactor& b, const ProductSizes& sizes,
                        const Shape& shape, const Tensor& bias = {}) {
  Tensor product = matrix_product(a, b, sizes, shape, bias);
  if (Tape::current() == nullptr) return product;
  return record(
      product, {a.tensor, b.tensor, bias}, differentiable([=](const Tensor& grad) {
        const auto [batches, rows, depth, columns] = sizes;
        if (bias.tracked()) bias.add_grad(sum_to(grad, bias.shape()));
        if (const Shape& own = a.tensor.shape(); a.tensor.tracked()) {
          a.tensor.add_grad(
              a.transposed
                  ? recorded_product(b, {grad, true}, {batches, depth, columns, rows}, own)
                  : recorded_product({grad, false}, b.flipped(), {batches, rows, columns, depth}, own));
        }
        if (const Shape& own = b.tensor.shape(); b.tensor.tracked()) {
          b.tensor.add_grad(
              b.transposed
                  ? recorded_product({grad, true}, a, {batches, columns, rows, depth}, own)
                  : recorded_product(a.flipped(), {grad, false}, {batches, depth, rows, columns}, own));
        }
      }),
      "matmul");
}

Tensor pairwise_gradient_on_gpu(const Tensor& x, const Tensor& y, const StoredFactor& weights) {
  kernels::Launch on(Device::cuda);
  Tensor gradient = on.empty(x.shape(), x.dtype());
  const Index columns = y.shape()[-2];
  // Wide rows give enough threads, which then read neighbouring numbers.
  const Index shared = x.width() < kernels::Launch::warp_lanes ? columns : 1;
  dispatch(x.dtype(), [&]<class T>() {
    on.teams(x.size(), shared,
             kernels::PairwiseGradient<T>{on.write<T>(gradient), on.read<T>(x), on.read<T>(y),
                                          on.read<T>(weights.tensor), weights.transposed, x.shape()[-2],
                                          columns, x.width()});
  });
  return gradient;
}

Tensor gradient_of_pairwise_squares(const Tensor& x, const Tensor& y, const StoredFactor& weights) {
  if (!kernels::runs_on_cpu(x, y, weights.tensor)) return pairwise_gradient_on_gpu(x, y, weights);
  constexpr Index shortest_row_for_simd = 8;
  const bool along_rows = x.width() >= shortest_row_for_simd;
  const Tensor other = along_rows ? y : transpose(y);
  const Tensor factors = weights.transposed && !along_rows ? transpose(weights.tensor) : weights.tensor;
  const Index rows = x.shape()[-2];
  const Index columns = y.shape()[-2];
  const Index width = x.width();
  Tensor gradient = Tensor::empty(x.shape(), x.dtype());
  dispatch(x.dtype(), [&]<class T>() {
    for_each_matrix(x.shape().size(0, x.rank() - 2), rows * columns * width, [&](Index i) {
      const T* left = x.data<const T>() + i * rows * width;
      const T* right = other.data<const T>() + i * columns * width;
      const T* by = factors.data<const T>() + i * rows * columns;
      T* out = gradient.data<T>() + i * rows * width;
      along_rows ? kernels::pairwise_gradient_along_rows<T>(left, right, {by, weights.transposed}, out, rows,
                                                            columns, width)
                 : kernels::pairwise_gradient(left, right, by, out, rows, columns, width);
    });
  });
  return gradient;
}

}  // namespace

Tensor matrix_product(const StoredFactor& a, const StoredFactor& b, const ProductSizes& sizes,
                      const Shape& shape, const Tensor& bias) {
  kernels::Launch on(kernels::device_for(a.tensor, b.tensor, bias));
  Tensor product = sizes.depth == 0 ? kernels::full_on(on.device(), shape, 0, a.tensor.dtype())
                                    : on.empty(shape, a.tensor.dtype());
  dispatch(
      product.dtype(),
      [&]<class T>() {
        if (!on.on_cpu()) return multiply_on_gpu<T>(on, a, b, sizes, bias, product);
        for_each_matrix(sizes.batches, sizes.rows * sizes.depth * sizes.columns, [&](Index i) {
          kernels::matrix_product<T>({on.read<T>(a.tensor) + i * sizes.rows * sizes.depth, a.transposed},
                                     {on.read<T>(b.tensor) + i * sizes.depth * sizes.columns, b.transposed},
                                     on.write<T>(product) + i * sizes.rows * sizes.columns, sizes.rows,
                                     sizes.depth, sizes.columns, on.read<T>(bias));
        });
      },
      "matmul");
  return product;
}

Tensor matmul(const Tensor& a, const Tensor& b) {
  require_same_dtype("matmul", a, b);
  if (a.rank() == 0 || b.rank() == 0 || a.width() != b.shape()[b.rank() == 1 ? 0 : -2]) {
    throw InputError("matmul: received shapes {} and {}, expected [..., n, k] and [k, m] or [..., k, m]",
                     to_string(a.shape()), to_string(b.shape()));
  }
  if (b.rank() == 1) return squeeze(matmul(a, as_column(b)), -1);
  if (b.rank() == 2)
    return recorded_product({a, false}, {b, false}, {1, a.rows(), a.width(), b.width()},
                            a.shape().with(-1, b.width()));
  if (a.rank() == 1) return squeeze(matmul(expand_dims(a, 0), b), -2);
  const Index rows = a.shape()[-2];
  const Shape batches = broadcast("matmul's leading axes", a.shape().without(-1).without(-1),
                                  b.shape().without(-1).without(-1));
  return recorded_product({broadcast_to(a, batches.appended(rows).appended(a.width())), false},
                          {broadcast_to(b, batches.appended(a.width()).appended(b.width())), false},
                          {batches.size(), rows, a.width(), b.width()},
                          batches.appended(rows).appended(b.width()));
}

Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  require_same_dtype("linear", x, weight);
  if (x.rank() < 1 || weight.rank() != 2 || x.width() != weight.width()) {
    throw InputError("linear: received shapes {} and {}, expected [..., in] and [out, in]",
                     to_string(x.shape()), to_string(weight.shape()));
  }
  if (bias.defined()) require_same_dtype("linear", x, bias);
  if (bias.defined() && bias.shape() != Shape{weight.rows()})
    throw InputError("linear: received a bias of shape {}, expected [{}]", to_string(bias.shape()),
                     weight.rows());
  return recorded_product({x, false}, {weight, true}, {1, x.rows(), x.width(), weight.rows()},
                          x.shape().with(-1, weight.rows()), bias);
}

Tensor dot(const Tensor& a, const Tensor& b, Axis reduced) {
  const Tensor products = row_op("dot", formulas::InnerProduct{}, {a, b});
  return reduced == Axis::keep ? as_column(products) : products;
}

Tensor norm(const Tensor& x, Axis reduced) {
  const Tensor lengths = row_op("norm", formulas::RowLength{}, {x});
  return reduced == Axis::keep ? as_column(lengths) : lengths;
}

Tensor pairwise_squares(const Tensor& x, const Tensor& y) {
  require_same_dtype("pairwise", x, y);
  if (x.rank() < 2 || y.rank() != x.rank() || x.shape().with(-2, 0) != y.shape().with(-2, 0)) {
    throw InputError("pairwise: received shapes {} and {}, expected [..., n, d] and [..., m, d]",
                     to_string(x.shape()), to_string(y.shape()));
  }
  const Index rows = x.shape()[-2];
  const Index columns = y.shape()[-2];
  const Index width = x.width();
  const Tensor across = transpose(y.detach());
  kernels::Launch on(kernels::device_for(x, y));
  const Tensor squares = on.empty(x.shape().with(-1, columns), x.dtype());
  dispatch(
      x.dtype(),
      [&]<class T>() {
        const kernels::PairwiseSquares<T> pairs{
            on.write<T>(squares), on.read<T>(x), on.read<T>(across), rows, columns, width};
        if (!on.on_cpu()) return on.items(squares.size(), pairs);
        for_each_matrix(x.shape().size(0, x.rank() - 2), rows * columns * width, [&](Index i) {
          kernels::pairwise_squares(pairs.x + i * rows * width, pairs.y_transposed + i * columns * width,
                                    pairs.out + i * rows * columns, rows, columns, width);
        });
      },
      "pairwise");
  const auto composed = [x, y] { return sum(square(expand_dims(x, -2) - expand_dims(y, -3)), -1); };
  return record(squares, {x, y}, differentiable_as(composed, [x, y](const Tensor& grad) {
                  if (x.tracked()) x.add_grad(gradient_of_pairwise_squares(x, y, {grad, false}));
                  if (y.tracked()) y.add_grad(gradient_of_pairwise_squares(y, x, {grad, true}));
                }));
}

}  // namespace horo
