#include <functional>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/broadcast.hpp>
#include <horo/framework/ops/map_function.hpp>
#include <horo/framework/ops/reduction.hpp>

namespace horo {
namespace {

template <class Prefers>
Tensor choose(std::string_view op, const Tensor& a, const Tensor& b) {
  if (need_common_dtype(a, b))
    return in_common_dtype(op, a, b,
                           [&](const Tensor& x, const Tensor& y) { return choose<Prefers>(op, x, y); });
  const Tensor result = map_broadcast(op, a, b, functions::Choose<Prefers>{});
  return record(result, {a, b}, differentiable([op, a, b](const Tensor& grad) {
                  const Tensor to_a = grad * map_broadcast(op, a, b, functions::TakesFirst<Prefers>{});
                  if (a.tracked()) a.add_grad(sum_to(to_a, a.shape()));
                  if (b.tracked()) b.add_grad(sum_to(grad - to_a, b.shape()));
                }));
}

Tensor scale_and_shift(const Tensor& x, double scale, double shift) {
  if (!is_floating(x.dtype())) return x * number_beside(x, scale) + number_beside(x, shift);
  const Tensor result = map_function(functions::ScaleAndShift{scale, shift}, x);
  return record_linear(result, {x}, differentiable([x, scale](const Tensor& grad) {
                         x.add_grad(scale == 1 ? grad : grad * scale);
                       }));
}

}  // namespace

Tensor operator+(const Tensor& a, const Tensor& b) {
  if (need_common_dtype(a, b)) return in_common_dtype("add", a, b, std::plus{});
  return record_linear(map_broadcast("add", a, b, std::plus{}), {a, b},
                       differentiable([a, b](const Tensor& grad) {
                         if (a.tracked()) a.add_grad(sum_to(grad, a.shape()));
                         if (b.tracked()) b.add_grad(sum_to(grad, b.shape()));
                       }));
}

Tensor operator-(const Tensor& a, const Tensor& b) {
  if (need_common_dtype(a, b)) return in_common_dtype("subtract", a, b, std::minus{});
  return record_linear(map_broadcast("subtract", a, b, std::minus{}), {a, b},
                       differentiable([a, b](const Tensor& grad) {
                         if (a.tracked()) a.add_grad(sum_to(grad, a.shape()));
                         if (b.tracked()) b.add_grad(-sum_to(grad, b.shape()));
                       }));
}

Tensor operator*(const Tensor& a, const Tensor& b) {
  if (need_common_dtype(a, b)) return in_common_dtype("multiply", a, b, std::multiplies{});
  return record(map_broadcast("multiply", a, b, std::multiplies{}), {a, b},
                differentiable([a, b](const Tensor& grad) {
                  if (a.tracked()) a.add_grad(sum_to(grad * b, a.shape()));
                  if (b.tracked()) b.add_grad(sum_to(grad * a, b.shape()));
                }));
}

Tensor operator/(const Tensor& a, const Tensor& b) {
  if (common_dtype("divide", a, b) == DType::int64) return cast(a, DType::float64) / b;
  if (need_common_dtype(a, b)) return in_common_dtype("divide", a, b, std::divides{});
  const Tensor quotient = map_broadcast("divide", a, b, std::divides{});
  return record(quotient, {a, b}, differentiable([a, b, quotient](const Tensor& grad) {
                  const Tensor scaled = grad / b;
                  if (a.tracked()) a.add_grad(sum_to(scaled, a.shape()));
                  if (b.tracked()) b.add_grad(-sum_to(scaled * quotient, b.shape()));
                }));
}

Tensor maximum(const Tensor& a, const Tensor& b) { return choose<std::greater_equal<>>("maximum", a, b); }
Tensor minimum(const Tensor& a, const Tensor& b) { return choose<std::less_equal<>>("minimum", a, b); }

Tensor operator-(const Tensor& x) { return scale_and_shift(x, -1, 0); }
Tensor operator+(const Tensor& x, double number) { return scale_and_shift(x, 1, number); }
Tensor operator-(const Tensor& x, double number) { return scale_and_shift(x, 1, -number); }
Tensor operator*(const Tensor& x, double number) { return scale_and_shift(x, number, 0); }
Tensor operator/(const Tensor& x, double number) { return x / number_beside(x, number); }
Tensor operator+(double number, const Tensor& x) { return x + number; }
Tensor operator-(double number, const Tensor& x) { return scale_and_shift(x, -1, number); }
Tensor operator*(double number, const Tensor& x) { return x * number; }
Tensor operator/(double number, const Tensor& x) { return number_beside(x, number) / x; }

}  // namespace horo
