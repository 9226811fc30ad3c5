#include <horo/framework/backend/cpu/factorisation.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// The shape of the leading axes.
Shape square_matrices(std::string_view op, const Tensor& a) {
  if (!is_floating(a.dtype())) refuse_dtype(op, a.dtype());
  if (a.rank() < 2 || a.width() != a.shape()[-2] || a.width() == 0)
    throw InputError("{}: received shape {}, expected [..., n, n]", op, to_string(a.shape()));
  return a.shape().without(-1).without(-1);
}

// For float64, and equal leading axes.
Tensor solve_each(const Tensor& a, const Tensor& b) {
  const Index size = a.width();
  const Tensor x = Tensor::empty(b.shape(), DType::float64);
  for (Index i = 0; i < a.rows() / size; ++i) {
    const Index first = i * size * b.width();
    if (!kernels::solve(a.data<const double>() + i * size * size, b.data<const double>() + first,
                        x.data<double>() + first, size, b.width()))
      throw NumericalError(
          "solve: received a singular matrix at index {} of shape {}, expected one with an inverse", i,
          to_string(a.shape()));
  }
  return record(x, {a, b}, differentiable([a, b, x](const Tensor& grad) {
                  const Tensor by_b = solve_each(transpose(a), grad);
                  b.add_grad(by_b);
                  if (a.tracked()) a.add_grad(-matmul(by_b, transpose(x)));
                }),
                "solve");
}

}  // namespace

Tensor solve(const Tensor& a, const Tensor& b) {
  const Shape own = square_matrices("solve", a);
  require_same_dtype("solve", a, b);
  const Index size = a.width();
  if (b.rank() == 0 || b.shape()[b.rank() == 1 ? 0 : -2] != size) {
    throw InputError("solve: received shapes {} and {}, expected [..., n, n] and [..., n, k] or [n]",
                     to_string(a.shape()), to_string(b.shape()));
  }
  if (b.rank() == 1) return squeeze(solve(a, as_column(b)), -1);
  const Shape rows = broadcast("solve's leading axes", own, b.shape().without(-1).without(-1)).appended(size);
  return cast(solve_each(broadcast_to(cast(a, DType::float64), rows.appended(size)),
                         broadcast_to(cast(b, DType::float64), rows.appended(b.width()))),
              a.dtype());
}

// The gradient is that of Murray (2016).
Tensor cholesky(const Tensor& a) {
  constexpr double tolerance = 1e-4;
  const Index count = square_matrices("cholesky", a).size();
  const Index size = a.width();
  const Tensor wide = cast(a, DType::float64);
  const Tensor symmetric = (wide + transpose(wide)) / 2;
  const Tensor plain = wide.detach();
  if (!all(max(abs(plain - transpose(plain)), {-2, -1}) <= tolerance * max(abs(plain), {-2, -1})))
    throw InputError(
        "cholesky: received a matrix that differs from its transpose or is not finite, expected a symmetric "
        "one");
  const Tensor lower = Tensor::empty(a.shape(), DType::float64);
  for (Index i = 0; i < count; ++i) {
    if (!kernels::cholesky(symmetric.data<const double>() + i * size * size,
                           lower.data<double>() + i * size * size, size))
      throw NumericalError(
          "cholesky: received a matrix at index {} of shape {} that is not positive definite, expected one "
          "that is",
          i, to_string(a.shape()));
  }
  record(lower, {symmetric}, differentiable([symmetric, lower](const Tensor& grad) {
           const Tensor upper = transpose(lower);
           const Tensor product = matmul(upper, grad);
           const Tensor half = (tril(product) + tril(product, -1)) / 2;
           symmetric.add_grad(solve_each(upper, transpose(solve_each(upper, half))));
         }));
  return cast(lower, a.dtype());
}

}  // namespace horo
