#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/broadcast.hpp>
#include <horo/framework/ops/comparison.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

template <class Compare>
Tensor compared(std::string_view op, const Tensor& a, const Tensor& b, Compare compare) {
  const DType dtype = common_dtype(op, a, b);
  return map_broadcast(op, cast(a, dtype), cast(b, dtype), compare);
}

const Tensor& booleans(std::string_view op, const Tensor& x) {
  if (x.dtype() != DType::boolean)
    throw InputError("{}: received {}, expected a boolean tensor, such as x > 0", op, name_of(x.dtype()));
  return x;
}

// Each element's column minus its row.
Tensor diagonal_offsets(const Tensor& x) {
  return Tensor::arange(x.width()) - as_column(Tensor::arange(x.shape()[-2]));
}

}  // namespace

Tensor operator<(const Tensor& a, const Tensor& b) { return compared("less", a, b, std::less{}); }
Tensor operator<=(const Tensor& a, const Tensor& b) {
  return compared("less_equal", a, b, std::less_equal{});
}
Tensor operator>(const Tensor& a, const Tensor& b) { return compared("greater", b, a, std::less{}); }
Tensor operator>=(const Tensor& a, const Tensor& b) {
  return compared("greater_equal", b, a, std::less_equal{});
}
Tensor equal(const Tensor& a, const Tensor& b) { return compared("equal", a, b, std::equal_to{}); }
Tensor not_equal(const Tensor& a, const Tensor& b) { return logical_not(equal(a, b)); }

Tensor operator<(const Tensor& x, double number) { return x < number_beside(x, number); }
Tensor operator<=(const Tensor& x, double number) { return x <= number_beside(x, number); }
Tensor operator>(const Tensor& x, double number) { return x > number_beside(x, number); }
Tensor operator>=(const Tensor& x, double number) { return x >= number_beside(x, number); }
Tensor equal(const Tensor& x, double number) { return equal(x, number_beside(x, number)); }
Tensor not_equal(const Tensor& x, double number) { return not_equal(x, number_beside(x, number)); }

Tensor logical_and(const Tensor& a, const Tensor& b) {
  return where(booleans("logical_and", a), booleans("logical_and", b), a);
}

Tensor logical_or(const Tensor& a, const Tensor& b) {
  return where(booleans("logical_or", a), a, booleans("logical_or", b));
}

Tensor logical_not(const Tensor& x) { return equal(booleans("logical_not", x), 0); }

bool any(const Tensor& x) {
  return std::ranges::any_of(booleans("any", x).values<const bool>(), std::identity{});
}
bool all(const Tensor& x) {
  return std::ranges::all_of(booleans("all", x).values<const bool>(), std::identity{});
}
Tensor any(const Tensor& x, int axis, Axis reduced) { return sum(booleans("any", x), axis, reduced) > 0; }

Tensor all(const Tensor& x, int axis, Axis reduced) {
  return equal(sum(booleans("all", x), axis, reduced), static_cast<double>(x.shape()[axis]));
}

Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype())
    return in_common_dtype("where", a, b,
                           [&](const Tensor& x, const Tensor& y) { return where(condition, x, y); });
  const Shape shape =
      broadcast("where", booleans("where", condition).shape(), broadcast("where", a.shape(), b.shape()));
  const kernels::StridedWalk<3> walk(
      shape, {kernels::broadcast_strides(condition.shape(), shape),
              kernels::broadcast_strides(a.shape(), shape), kernels::broadcast_strides(b.shape(), shape)});
  kernels::Launch on(kernels::device_for(condition, a, b));
  const Tensor result = on.empty(shape, a.dtype());
  dispatch_all(a.dtype(), [&]<class T>() {
    T* out = on.write<T>(result);
    const bool* holds = on.read<bool>(condition);
    const T* left = on.read<T>(a);
    const T* right = on.read<T>(b);
    if (!on.on_cpu())
      return on.items(result.size(), kernels::Where<T>{out, holds, left, right, walk.layout()});
    walk.walk_in_parallel([=, steps = walk.steps()](Index first, Index length, const auto& offsets) {
      for (Index i = 0; i < length; ++i)
        out[first + i] = holds[offsets[0] + i * steps[0]] ? left[offsets[1] + i * steps[1]]
                                                          : right[offsets[2] + i * steps[2]];
    });
  });
  const bool takes_points = a.manifold() == b.manifold() && (condition.rank() == 0 || condition.width() == 1);
  return record(result.on(takes_points ? a.manifold() : nullptr), {condition, a, b},
                differentiable([=](const Tensor& grad) {
                  if (a.tracked()) a.add_grad(sum_to(where(condition, grad, 0), a.shape()));
                  if (b.tracked()) b.add_grad(sum_to(where(condition, 0, grad), b.shape()));
                }));
}

Tensor where(const Tensor& condition, const Tensor& a, double b) {
  return where(condition, a, number_beside(a, b));
}
Tensor where(const Tensor& condition, double a, const Tensor& b) {
  return where(condition, number_beside(b, a), b);
}

Tensor tril(const Tensor& x, Index offset) {
  return where(diagonal_offsets(x) <= static_cast<double>(offset), x, Tensor::scalar(0, x.dtype()));
}

Tensor triu(const Tensor& x, Index offset) {
  return where(diagonal_offsets(x) >= static_cast<double>(offset), x, Tensor::scalar(0, x.dtype()));
}

}  // namespace horo
