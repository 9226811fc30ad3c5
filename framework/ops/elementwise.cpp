#include <cmath>
#include <numbers>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/map_function.hpp>

namespace horo {
namespace {

// Records y = function(x). Second derivatives need the derivative by recorded ops, which is of_tensors(x, y).
template <class Function, class OfTensors>
Tensor with_derivatives(const Tensor& x, const Tensor& y, Function function, OfTensors of_tensors,
                        const char* op = __builtin_FUNCTION()) {
  return record(y, {x}, differentiable([=](const Tensor& grad) {
                  x.add_grad(Tape::current() == nullptr
                                 ? map_function(functions::Backward<Function>{function}, grad, x, y)
                                 : grad * of_tensors(x, y));
                }),
                op);
}

// For a derivative that is written for tensors too.
template <class Function>
Tensor with_derivative(const Tensor& x, const Tensor& y, Function function,
                       const char* op = __builtin_FUNCTION()) {
  return with_derivatives(
      x, y, function,
      [function](const Tensor& in, const Tensor& out) { return function.derivative(in, out); }, op);
}

template <class Function>
Tensor map_floats(const Tensor& x, Function function, const char* op = __builtin_FUNCTION()) {
  if (!is_floating(x.dtype())) refuse_dtype(op, x.dtype());
  return map_function(function, x);
}

template <class Function>
Tensor unary(const Tensor& x, Function function, const char* op = __builtin_FUNCTION()) {
  return with_derivative(x, map_floats(x, function, op), function, op);
}

template <class Function>
Tensor piecewise_linear(const Tensor& x, Function function, const char* op = __builtin_FUNCTION()) {
  const auto derivative = [function](const Tensor& in, const Tensor& out) {
    return map_function(functions::Backward<Function>{function}, Tensor::full(in.shape(), 1, in.dtype()), in,
                        out);
  };
  return with_derivatives(x, map_floats(x, function, op), function, derivative, op);
}

// For a function that the CPU computes faster by vectorised(in, out, count).
template <class Function, class Vectorised>
Tensor map_arrays(const Tensor& x, Function function, Vectorised vectorised,
                  const char* op = __builtin_FUNCTION()) {
  if (!kernels::runs_on_cpu(x)) return map_floats(x, function, op);
  Tensor y = Tensor::empty(x.shape(), x.dtype());
  dispatch(
      x.dtype(),
      [&]<class T>() {
        parallel_evenly(x.size(), elements_per_task, [&](Index begin, Index end) {
          vectorised(x.data<const T>() + begin, y.data<T>() + begin, end - begin);
        });
      },
      op);
  return y;
}

Tensor normal_cdf(const Tensor& x) {
  const Tensor y = map_arrays(
      x, functions::NormalCdf{}, [](auto... arguments) { kernels::normal_cdf(arguments...); }, "gelu");
  return record(y, {x}, differentiable([x](const Tensor& grad) {
                  constexpr double density_at_zero = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
                  x.add_grad(grad * exp(square(x) * -0.5) * density_at_zero);
                }),
                "gelu");
}

// e^-|x|, which never overflows.
Tensor decay_from_zero(const Tensor& x, const char* op = __builtin_FUNCTION()) {
  return exp(map_floats(x, functions::NegatedMagnitude{}, op));
}

template <class From, class To>
void convert(kernels::Launch& on, const Tensor& x, const Tensor& y) {
  kernels::Cast<From, To> kernel{on.write<To>(y), on.read<From>(x), nullptr};
  if (kernel.may_overflow) {
    kernel.refusal =
        kernels::open_report<kernels::Refusal>(on.device(), &typeid(kernel), [](const auto& refusal) {
          if (refusal.count > 0)
            throw InputError("cast: received {}, expected a number that int64 can hold", refusal.first_value);
        });
  }
  on.each(x.size(), kernel);
  if (kernel.may_overflow) on.finish();
}

}  // namespace

Tensor exp(const Tensor& x) {
  return with_derivative(
      x, map_arrays(x, functions::Exp{}, [](auto... arguments) { kernels::exp(arguments...); }),
      functions::Exp{});
}

Tensor log(const Tensor& x) {
  return with_derivative(
      x, map_arrays(x, functions::Log{}, [](auto... arguments) { kernels::log(arguments...); }),
      functions::Log{});
}

Tensor log1p(const Tensor& x) {
  return with_derivative(
      x, map_arrays(x, functions::Log1p{}, [](auto... arguments) { kernels::log1p(arguments...); }),
      functions::Log1p{});
}

Tensor tanh(const Tensor& x) {
  return with_derivative(
      x, map_arrays(x, functions::Tanh{}, [](auto... arguments) { kernels::tanh(arguments...); }),
      functions::Tanh{});
}

Tensor expm1(const Tensor& x) { return unary(x, functions::Expm1{}); }
Tensor sqrt(const Tensor& x) { return unary(x, functions::Sqrt{}); }
Tensor square(const Tensor& x) { return unary(x, functions::Square{}); }
Tensor sin(const Tensor& x) { return unary(x, functions::Sin{}); }
Tensor cos(const Tensor& x) { return unary(x, functions::Cos{}); }
Tensor tan(const Tensor& x) { return unary(x, functions::Tan{}); }
Tensor atan(const Tensor& x) { return unary(x, functions::Atan{}); }
Tensor sinh(const Tensor& x) { return unary(x, functions::Sinh{}); }
Tensor cosh(const Tensor& x) { return unary(x, functions::Cosh{}); }
Tensor acosh(const Tensor& x) { return unary(x, functions::Acosh{}); }
Tensor atanh(const Tensor& x) { return unary(x, functions::Atanh{}); }

Tensor abs(const Tensor& x) { return piecewise_linear(x, functions::Abs{}); }
Tensor floor(const Tensor& x) { return piecewise_linear(x, functions::Floor{}); }
Tensor relu(const Tensor& x) { return piecewise_linear(x, functions::Relu{}); }
Tensor leaky_relu(const Tensor& x, double slope) { return piecewise_linear(x, functions::LeakyRelu{slope}); }

Tensor clamp(const Tensor& x, double low, double high) {
  if (!(low <= high))
    throw InputError("clamp: received bounds {} and {}, expected the lower first", low, high);
  return piecewise_linear(x, functions::Clamp{low, high});
}

Tensor pow(const Tensor& x, double exponent) {
  return with_derivatives(x, map_floats(x, functions::Pow{exponent}), functions::Pow{exponent},
                          [exponent](const Tensor& in, const Tensor&) {
                            return exponent * pow(in, exponent == 0 ? 0 : exponent - 1);
                          });
}

// Through the vectorised log1p.
Tensor asinh(const Tensor& x) {
  const Tensor y = map_arrays(x, functions::Asinh{}, []<class T>(const T* in, T* out, Index count) {
    constexpr T far = functions::Asinh::far_from_one;
    for (Index i = 0; i < count; ++i) {
      const T size = std::abs(in[i]);
      out[i] = size > far ? size - 1 : size + size * size / (1 + functions::Asinh::hypotenuse(size));
    }
    kernels::log1p(out, out, count);
    for (Index i = 0; i < count; ++i)
      out[i] = std::copysign(out[i] + (std::abs(in[i]) > far ? std::numbers::ln2_v<T> : 0), in[i]);
  });
  return with_derivatives(x, y, functions::Asinh{},
                          [](const Tensor&, const Tensor& out) { return 1 / cosh(out); });
}

Tensor elu(const Tensor& x) {
  const Tensor y = map_arrays(x, functions::Elu{}, [](auto... arguments) { kernels::elu(arguments...); });
  return with_derivatives(x, y, functions::Elu{},
                          [](const Tensor&, const Tensor& out) { return 1 - relu(-out); });
}

Tensor gelu(const Tensor& x) { return x * normal_cdf(x); }
Tensor silu(const Tensor& x) { return x * sigmoid(x); }

Tensor sigmoid(const Tensor& x) {
  return with_derivative(x, map_function(functions::Sigmoid{}, x, decay_from_zero(x)), functions::Sigmoid{});
}

Tensor softplus(const Tensor& x) {
  const Tensor y = map_function(functions::Softplus{}, x, log1p(decay_from_zero(x)));
  return record(y, {x}, differentiable([x](const Tensor& grad) { x.add_grad(grad * sigmoid(x)); }));
}

Tensor cast(const Tensor& x, DType dtype) {
  if (x.dtype() == dtype) return x;
  kernels::Launch on(kernels::device_for(x));
  Tensor y = on.empty(x.shape(), dtype);
  dispatch_all(x.dtype(),
               [&]<class From>() { dispatch_all(dtype, [&]<class To>() { convert<From, To>(on, x, y); }); });
  if (!is_floating(dtype)) return y;
  return record_linear(y.on(x.manifold()), {x},
                       differentiable([x](const Tensor& grad) { x.add_grad(cast(grad, x.dtype())); }));
}

}  // namespace horo
