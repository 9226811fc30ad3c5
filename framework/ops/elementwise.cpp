#include <cmath>
#include <numbers>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/map.hpp>

namespace horo {
namespace {

// Past this, √(1 + x²) rounds to |x|, and the square might overflow.
constexpr float far_from_one = 1e9;

// The backward rule of y, a function of x whose derivative is derivative(x, y).
template <class Derivative>
auto fused_rule(const Tensor& x, const Tensor& y, Derivative derivative) {
  return [x, y, derivative](const Tensor& grad) {
    x.add_grad(map_elements(
        [derivative]<class T>(T g, T in, T out) { return g * static_cast<T>(derivative(in, out)); }, grad, x,
        y));
  };
}

// Records y. Its derivative is given for numbers, and for tensors, which second derivatives need.
template <class Derivative, class OfTensors>
Tensor with_derivatives(const Tensor& x, const Tensor& y, Derivative derivative, OfTensors of_tensors,
                        const char* op = __builtin_FUNCTION()) {
  return record(y, {x}, differentiable([=](const Tensor& grad) {
                  Tape::current() == nullptr ? fused_rule(x, y, derivative)(grad)
                                             : x.add_grad(grad * of_tensors(x, y));
                }),
                op);
}

// For a derivative that is written for both.
template <class Derivative>
Tensor with_derivative(const Tensor& x, const Tensor& y, Derivative derivative,
                       const char* op = __builtin_FUNCTION()) {
  return with_derivatives(x, y, derivative, derivative, op);
}

template <class Value>
Tensor map_floats(const Tensor& x, Value value, const char* op = __builtin_FUNCTION()) {
  if (!is_floating(x.dtype())) refuse_dtype(op, x.dtype());
  return map_elements(value, x);
}

template <class Value, class Derivative>
Tensor unary(const Tensor& x, Value value, Derivative derivative, const char* op = __builtin_FUNCTION()) {
  return with_derivative(x, map_floats(x, value, op), derivative, op);
}

template <class Value, class Derivative>
Tensor piecewise_linear(const Tensor& x, Value value, Derivative derivative,
                        const char* op = __builtin_FUNCTION()) {
  return with_derivatives(
      x, map_floats(x, value, op), derivative,
      [derivative](const Tensor& in, const Tensor& out) { return map_elements(derivative, in, out); }, op);
}

template <class Kernel>
Tensor map_arrays(const Tensor& x, Kernel kernel, const char* op = __builtin_FUNCTION()) {
  Tensor y = Tensor::empty(x.shape(), x.dtype());
  dispatch(
      x.dtype(),
      [&]<class T>() {
        parallel_evenly(x.size(), elements_per_task, [&](Index begin, Index end) {
          kernel(x.data<T>() + begin, y.data<T>() + begin, end - begin);
        });
      },
      op);
  return y;
}

Tensor normal_cdf(const Tensor& x) {
  const Tensor y = map_arrays(x, [](auto... arguments) { kernels::normal_cdf(arguments...); }, "gelu");
  return record(y, {x}, differentiable([x](const Tensor& grad) {
                  constexpr double density_at_zero = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
                  x.add_grad(grad * exp(square(x) * -0.5) * density_at_zero);
                }),
                "gelu");
}

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_same_v<To, Index> && std::is_floating_point_v<From>) {
    if (!(std::abs(value) < From{0x1p63}))
      throw InputError("cast: received {}, expected a number that int64 can hold", value);
  }
  return static_cast<To>(value);
}

// e^-|x|, which never overflows.
Tensor decay_from_zero(const Tensor& x, const char* op = __builtin_FUNCTION()) {
  return exp(map_floats(x, [](auto value) { return -std::abs(value); }, op));
}

}  // namespace

Tensor exp(const Tensor& x) {
  const Tensor y = map_arrays(x, [](auto... arguments) { kernels::exp(arguments...); });
  return with_derivative(x, y, [](const auto&, const auto& out) { return out; });
}

Tensor expm1(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::expm1(in); },
      [](const auto& in, const auto&) {
        using std::exp;
        return exp(in);
      });
}

Tensor log(const Tensor& x) {
  const Tensor y = map_arrays(x, [](auto... arguments) { kernels::log(arguments...); });
  return with_derivative(x, y, [](const auto& in, const auto&) { return 1 / in; });
}

Tensor log1p(const Tensor& x) {
  const Tensor y = map_arrays(x, [](auto... arguments) { kernels::log1p(arguments...); });
  return with_derivative(x, y, [](const auto& in, const auto&) { return 1 / (1 + in); });
}

Tensor sqrt(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::sqrt(in); }, [](const auto&, const auto& out) { return 1 / (2 * out); });
}

Tensor square(const Tensor& x) {
  return unary(x, [](auto in) { return in * in; }, [](const auto& in, const auto&) { return 2 * in; });
}

Tensor pow(const Tensor& x, double exponent) {
  return with_derivatives(
      x, map_floats(x, [exponent](double in) { return std::pow(in, exponent); }),
      [exponent](double in, auto) { return exponent == 0 ? 0 : exponent * std::pow(in, exponent - 1); },
      [exponent](const Tensor& in, const Tensor&) {
        return exponent * pow(in, exponent == 0 ? 0 : exponent - 1);
      });
}

Tensor abs(const Tensor& x) {
  return piecewise_linear(
      x, [](auto in) { return std::abs(in); }, [](auto in, auto) { return (in > 0) - (in < 0); });
}

Tensor floor(const Tensor& x) {
  return piecewise_linear(x, [](auto in) { return std::floor(in); }, [](auto, auto) { return 0; });
}

Tensor clamp(const Tensor& x, double low, double high) {
  if (!(low <= high))
    throw InputError("clamp: received bounds {} and {}, expected the lower first", low, high);
  return piecewise_linear(
      x, [=]<class T>(T in) { return std::clamp(in, static_cast<T>(low), static_cast<T>(high)); },
      [](auto in, auto out) { return in == out; });
}

Tensor sin(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::sin(in); },
      [](const auto& in, const auto&) {
        using std::cos;
        return cos(in);
      });
}

Tensor cos(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::cos(in); },
      [](const auto& in, const auto&) {
        using std::sin;
        return -sin(in);
      });
}

Tensor tan(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::tan(in); }, [](const auto&, const auto& out) { return 1 + out * out; });
}

Tensor atan(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::atan(in); },
      [](const auto& in, const auto&) { return 1 / (1 + in * in); });
}

Tensor sinh(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::sinh(in); },
      [](const auto& in, const auto&) {
        using std::cosh;
        return cosh(in);
      });
}

Tensor cosh(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::cosh(in); },
      [](const auto& in, const auto&) {
        using std::sinh;
        return sinh(in);
      });
}

Tensor tanh(const Tensor& x) {
  const Tensor y = map_arrays(x, [](auto... arguments) { kernels::tanh(arguments...); });
  return with_derivative(x, y, [](const auto&, const auto& out) { return 1 - out * out; });
}

// Through the vectorised log1p.
Tensor asinh(const Tensor& x) {
  const auto hypotenuse = []<class T>(T in) {
    return std::abs(in) > far_from_one ? std::abs(in) : std::sqrt(1 + in * in);
  };
  const Tensor y = map_arrays(x, [hypotenuse]<class T>(const T* in, T* out, Index count) {
    for (Index i = 0; i < count; ++i) {
      const T size = std::abs(in[i]);
      out[i] = size > far_from_one ? size - 1 : size + size * size / (1 + hypotenuse(size));
    }
    kernels::log1p(out, out, count);
    for (Index i = 0; i < count; ++i)
      out[i] = std::copysign(out[i] + (std::abs(in[i]) > far_from_one ? std::numbers::ln2_v<T> : 0), in[i]);
  });
  return with_derivatives(
      x, y, [hypotenuse](auto in, auto) { return 1 / hypotenuse(in); },
      [](const Tensor&, const Tensor& out) { return 1 / cosh(out); });
}

Tensor acosh(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::acosh(in); },
      [](const auto& in, const auto&) {
        using std::sqrt;
        return 1 / (sqrt(in - 1) * sqrt(in + 1));
      });
}

Tensor atanh(const Tensor& x) {
  return unary(
      x, [](auto in) { return std::atanh(in); },
      [](const auto& in, const auto&) { return 1 / ((1 - in) * (1 + in)); });
}

Tensor relu(const Tensor& x) {
  return piecewise_linear(
      x, []<class T>(T in) { return in < 0 ? T{0} : in; },
      []<class T>(T in, T) { return in > 0 ? T{1} : T{0}; });
}

Tensor leaky_relu(const Tensor& x, double slope) {
  const auto factor = [slope]<class T>(T in, T) { return in > 0 ? T{1} : static_cast<T>(slope); };
  return piecewise_linear(x, [factor](auto in) { return in * factor(in, in); }, factor);
}

Tensor elu(const Tensor& x) {
  const Tensor y = map_arrays(x, [](auto... arguments) { kernels::elu(arguments...); });
  return with_derivatives(
      x, y, [](auto in, auto out) { return in < 0 ? out + 1 : 1; },
      [](const Tensor&, const Tensor& out) { return 1 - relu(-out); });
}

Tensor gelu(const Tensor& x) { return x * normal_cdf(x); }
Tensor silu(const Tensor& x) { return x * sigmoid(x); }

Tensor sigmoid(const Tensor& x) {
  const Tensor y = map_elements([](auto in, auto decay) { return (in < 0 ? decay : 1) / (1 + decay); }, x,
                                decay_from_zero(x));
  return with_derivative(x, y, [](const auto&, const auto& out) { return out * (1 - out); });
}

Tensor softplus(const Tensor& x) {
  const Tensor y =
      map_elements([](auto in, auto rest) { return (in < 0 ? 0 : in) + rest; }, x, log1p(decay_from_zero(x)));
  return record(y, {x}, differentiable([x](const Tensor& grad) { x.add_grad(grad * sigmoid(x)); }));
}

Tensor cast(const Tensor& x, DType dtype) {
  if (x.dtype() == dtype) return x;
  Tensor y = Tensor::empty(x.shape(), dtype);
  dispatch_all(x.dtype(), [&]<class From>() {
    dispatch_all(dtype, [&]<class To>() {
      std::ranges::transform(x.values<From>(), y.data<To>(), [](From in) { return converted<To>(in); });
    });
  });
  if (!is_floating(dtype)) return y;
  return record_linear(y.on(x.manifold()), {x},
                       differentiable([x](const Tensor& grad) { x.add_grad(cast(grad, x.dtype())); }));
}

}  // namespace horo
