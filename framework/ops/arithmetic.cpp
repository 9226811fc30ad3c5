#include <cmath>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/strided.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/map.hpp>
#include <horo/framework/ops/reduction.hpp>

namespace horo {
namespace {

template <class Function>
Tensor map_broadcast(std::string_view op, const Tensor& a, const Tensor& b, const Function& function) {
  require_same_dtype(op, a, b);
  const Shape shape = broadcast(op, a.shape(), b.shape());
  const kernels::StridedWalk<2> walk(
      shape, {kernels::broadcast_strides(a.shape(), shape), kernels::broadcast_strides(b.shape(), shape)});
  Tensor result = Tensor::empty(shape, a.dtype());
  dispatch(a.dtype(), [&]<class T>() {
    walk.walk_in_parallel([&, into = result.data<T>(), left = a.data<T>(), right = b.data<T>()](
                              Index first, Index length, const auto& offsets) {
      T* __restrict out = into + first;
      const T* x = left + offsets[0];
      const T* y = right + offsets[1];
      // One loop for each way of broadcasting, so that each vectorises.
      if (walk.steps()[0] == 0) {
        for (Index i = 0; i < length; ++i) out[i] = static_cast<T>(function(*x, y[i]));
      } else if (walk.steps()[1] == 0) {
        for (Index i = 0; i < length; ++i) out[i] = static_cast<T>(function(x[i], *y));
      } else {
        for (Index i = 0; i < length; ++i) out[i] = static_cast<T>(function(x[i], y[i]));
      }
    });
  });
  return result;
}

template <class Prefers>
Tensor choose(std::string_view op, const Tensor& a, const Tensor& b, Prefers prefers) {
  const auto takes_a = [prefers](auto x, auto y) { return std::isnan(x) || prefers(x, y); };
  const Tensor result = map_broadcast(op, a, b, [takes_a](auto x, auto y) { return takes_a(x, y) ? x : y; });
  return record(result, {a, b}, [op, a, b, takes_a](const Tensor& grad) {
    const Tensor to_a = grad * map_broadcast(op, a, b, takes_a);
    if (a.tracked()) a.add_grad(sum_to(to_a, a.shape()));
    if (b.tracked()) b.add_grad(sum_to(grad - to_a, b.shape()));
  });
}

Tensor scale_and_shift(const Tensor& x, double scale, double shift) {
  const Tensor result = map_elements(
      [=]<class T>(T value) { return static_cast<T>(scale) * value + static_cast<T>(shift); }, x);
  return record_linear(result, {x},
                       [x, scale](const Tensor& grad) { x.add_grad(scale == 1 ? grad : grad * scale); });
}

}  // namespace

Tensor operator+(const Tensor& a, const Tensor& b) {
  return record_linear(map_broadcast("add", a, b, std::plus{}), {a, b}, [a, b](const Tensor& grad) {
    if (a.tracked()) a.add_grad(sum_to(grad, a.shape()));
    if (b.tracked()) b.add_grad(sum_to(grad, b.shape()));
  });
}

Tensor operator-(const Tensor& a, const Tensor& b) {
  return record_linear(map_broadcast("subtract", a, b, std::minus{}), {a, b}, [a, b](const Tensor& grad) {
    if (a.tracked()) a.add_grad(sum_to(grad, a.shape()));
    if (b.tracked()) b.add_grad(-sum_to(grad, b.shape()));
  });
}

Tensor operator*(const Tensor& a, const Tensor& b) {
  return record(map_broadcast("multiply", a, b, std::multiplies{}), {a, b}, [a, b](const Tensor& grad) {
    if (a.tracked()) a.add_grad(sum_to(grad * b, a.shape()));
    if (b.tracked()) b.add_grad(sum_to(grad * a, b.shape()));
  });
}

Tensor operator/(const Tensor& a, const Tensor& b) {
  const Tensor quotient = map_broadcast("divide", a, b, std::divides{});
  return record(quotient, {a, b}, [a, b, quotient](const Tensor& grad) {
    const Tensor scaled = grad / b;
    if (a.tracked()) a.add_grad(sum_to(scaled, a.shape()));
    if (b.tracked()) b.add_grad(-sum_to(scaled * quotient, b.shape()));
  });
}

Tensor maximum(const Tensor& a, const Tensor& b) { return choose("maximum", a, b, std::greater_equal{}); }
Tensor minimum(const Tensor& a, const Tensor& b) { return choose("minimum", a, b, std::less_equal{}); }

Tensor operator-(const Tensor& x) { return scale_and_shift(x, -1, 0); }
Tensor operator+(const Tensor& x, double number) { return scale_and_shift(x, 1, number); }
Tensor operator-(const Tensor& x, double number) { return scale_and_shift(x, 1, -number); }
Tensor operator*(const Tensor& x, double number) { return scale_and_shift(x, number, 0); }
Tensor operator/(const Tensor& x, double number) { return x / Tensor::scalar(number, x.dtype()); }
Tensor operator+(double number, const Tensor& x) { return x + number; }
Tensor operator-(double number, const Tensor& x) { return scale_and_shift(x, -1, number); }
Tensor operator*(double number, const Tensor& x) { return x * number; }
Tensor operator/(double number, const Tensor& x) { return Tensor::scalar(number, x.dtype()) / x; }

}  // namespace horo
