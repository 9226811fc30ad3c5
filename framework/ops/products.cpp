#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/pairwise.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/row_op.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

struct ProductSizes {
  Index batches;
  Index rows;
  Index depth;
  Index columns;
};

struct StoredFactor {
  const Tensor* tensor;
  bool transposed;
};

Tensor multiply(StoredFactor a, StoredFactor b, const ProductSizes& sizes, const Shape& shape,
                const Tensor& bias = {}) {
  Tensor product = Tensor::empty(shape, a.tensor->dtype());
  dispatch(product.dtype(), [&]<class T>() {
    for (Index i = 0; i < sizes.batches; ++i) {
      kernels::matrix_product<T>({a.tensor->data<T>() + i * sizes.rows * sizes.depth, a.transposed},
                                 {b.tensor->data<T>() + i * sizes.depth * sizes.columns, b.transposed},
                                 product.data<T>() + i * sizes.rows * sizes.columns, sizes.rows, sizes.depth,
                                 sizes.columns, bias.defined() ? bias.data<T>() : nullptr);
    }
  });
  return product;
}

Tensor recorded_product(const Tensor& a, const Tensor& b, bool b_transposed, const ProductSizes& sizes,
                        const Tensor& bias = {}) {
  const Tensor product =
      multiply({&a, false}, {&b, b_transposed}, sizes, a.shape().with(-1, sizes.columns), bias);
  return record(product, {a, b, bias}, [=](const Tensor& grad) {
    const auto [batches, rows, depth, columns] = sizes;
    if (bias.tracked()) bias.add_grad(sum_to(grad, bias.shape()));
    if (a.tracked()) {
      a.add_grad(multiply({&grad, false}, {&b, !b_transposed}, {batches, rows, columns, depth}, a.shape()));
    }
    if (b.tracked()) {
      b.add_grad(b_transposed
                     ? multiply({&grad, true}, {&a, false}, {batches, columns, rows, depth}, b.shape())
                     : multiply({&a, true}, {&grad, false}, {batches, depth, rows, columns}, b.shape()));
    }
  });
}

Tensor gradient_of_pairwise_squares(const Tensor& x, const Tensor& y, StoredFactor weights) {
  constexpr Index shortest_row_for_simd = 8;
  Tensor gradient = Tensor::empty(x.shape(), x.dtype());
  dispatch(x.dtype(), [&]<class T>() {
    if (x.width() >= shortest_row_for_simd) {
      kernels::pairwise_gradient_along_rows<T>(x.data<T>(), y.data<T>(),
                                               {weights.tensor->data<T>(), weights.transposed},
                                               gradient.data<T>(), x.rows(), y.rows(), x.width());
    } else {
      const Tensor by_rows = weights.transposed ? transpose(*weights.tensor) : *weights.tensor;
      kernels::pairwise_gradient(x.data<T>(), transpose(y).data<T>(), by_rows.data<T>(), gradient.data<T>(),
                                 x.rows(), y.rows(), x.width());
    }
  });
  return gradient;
}

struct InnerProduct {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::y}}};
  auto operator()(const auto& row) const { return row.values; }
};

struct RowLength {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}};
  auto operator()(const auto& row) const { return std::array{sqrt(row.values[0])}; }
};

}  // namespace

Tensor matmul(const Tensor& a, const Tensor& b) {
  require_same_dtype("matmul", a, b);
  if (a.rank() >= 1 && b.rank() >= 2 && a.width() == b.shape()[-2]) {
    if (b.rank() == 2) return recorded_product(a, b, false, {1, a.rows(), a.width(), b.width()});
    if (a.rank() == b.rank() && a.shape().without(-1).without(-1) == b.shape().without(-1).without(-1)) {
      return recorded_product(a, b, false,
                              {a.shape().size(0, a.rank() - 2), a.shape()[-2], a.width(), b.width()});
    }
  }
  throw InputError("matmul: received shapes {} and {}, expected [..., n, k] and [k, m] or [..., k, m]",
                   to_string(a.shape()), to_string(b.shape()));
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
  return recorded_product(x, weight, true, {1, x.rows(), x.width(), weight.rows()}, bias);
}

Tensor dot(const Tensor& a, const Tensor& b, Axis reduced) {
  const Tensor products = row_op("dot", InnerProduct{}, {a, b});
  return reduced == Axis::keep ? as_column(products) : products;
}

Tensor norm(const Tensor& x, Axis reduced) {
  const Tensor lengths = row_op("norm", RowLength{}, {x});
  return reduced == Axis::keep ? as_column(lengths) : lengths;
}

Tensor pairwise_squares(const Tensor& x, const Tensor& y) {
  require_same_dtype("pairwise", x, y);
  if (x.rank() != 2 || y.rank() != 2 || x.width() != y.width()) {
    throw InputError("pairwise: received shapes {} and {}, expected [n, d] and [m, d]", to_string(x.shape()),
                     to_string(y.shape()));
  }
  const Tensor squares = Tensor::empty({x.rows(), y.rows()}, x.dtype());
  dispatch(x.dtype(), [&]<class T>() {
    kernels::pairwise_squares(x.data<T>(), transpose(y.detach()).data<T>(), squares.data<T>(), x.rows(),
                              y.rows(), x.width());
  });
  return record(squares, {x, y}, [x, y](const Tensor& grad) {
    if (x.tracked()) x.add_grad(gradient_of_pairwise_squares(x, y, {&grad, false}));
    if (y.tracked()) y.add_grad(gradient_of_pairwise_squares(y, x, {&grad, true}));
  });
}

}  // namespace horo
