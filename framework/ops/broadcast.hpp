#pragma once

#include <cmath>

#include <horo/framework/backend/cpu/strided.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/kernels/elementwise.hpp>
#include <horo/framework/tensor/launch.hpp>

// Internal: elementwise functions of two tensors, with NumPy's broadcasting.
namespace horo {

/// The type in which two tensors are combined: the floating one if there is one, and otherwise int64.
inline DType common_dtype(std::string_view op, const Tensor& a, const Tensor& b) {
  if (is_floating(a.dtype()) && is_floating(b.dtype())) require_same_dtype(op, a, b);
  return is_floating(a.dtype()) ? a.dtype() : is_floating(b.dtype()) ? b.dtype() : DType::int64;
}

/// A number, in a type that combines with `x`. It is an integer if `x` has no floats and the number is whole.
inline Tensor number_beside(const Tensor& x, double number) {
  if (is_floating(x.dtype())) return Tensor::scalar(number, x.dtype());
  const bool is_whole = number == std::trunc(number) && std::abs(number) < 0x1p63;
  return Tensor::scalar(number, is_whole ? DType::int64 : DType::float64);
}

/// function(a, b) at each element, not recorded. Both have one type, and the result has the type that the
/// function returns. elementwise.cu lists the functions.
template <class Function>
Tensor map_broadcast(std::string_view op, const Tensor& a, const Tensor& b, const Function& function) {
  const Shape shape = broadcast(op, a.shape(), b.shape());
  const kernels::StridedWalk<2> walk(
      shape, {kernels::broadcast_strides(a.shape(), shape), kernels::broadcast_strides(b.shape(), shape)});
  return dispatch_numbers(
      a.dtype(),
      [&]<class T>() {
        using Out = decltype(function(T{}, T{}));
        if (!kernels::runs_on_cpu(a, b)) {
          kernels::Launch on(Device::cuda);
          Tensor result = on.empty(shape, dtype_of<Out>);
          on.items(result.size(), kernels::MapBroadcast<Function, T>{on.write<Out>(result), on.read<T>(a),
                                                                     on.read<T>(b), walk.layout()});
          return result;
        }
        Tensor result = Tensor::empty(shape, dtype_of<Out>);
        walk.walk_in_parallel([&, into = result.template data<Out>(), left = a.data<const T>(),
                               right = b.data<const T>()](Index first, Index length, const auto& offsets) {
          Out* __restrict out = into + first;
          const T* x = left + offsets[0];
          const T* y = right + offsets[1];
          // One loop for each way of broadcasting, so that each vectorises.
          if (walk.steps()[0] == 0) {
            for (Index i = 0; i < length; ++i) out[i] = function(*x, y[i]);
          } else if (walk.steps()[1] == 0) {
            for (Index i = 0; i < length; ++i) out[i] = function(x[i], *y);
          } else {
            for (Index i = 0; i < length; ++i) out[i] = function(x[i], y[i]);
          }
        });
        return result;
      },
      op);
}

/// Whether two tensors must be cast before `map_broadcast`.
inline bool need_common_dtype(const Tensor& a, const Tensor& b) {
  return a.dtype() != b.dtype() || a.dtype() == DType::boolean;
}

/// function(a, b) on the two in their common type.
template <class Function>
Tensor in_common_dtype(std::string_view op, const Tensor& a, const Tensor& b, const Function& function) {
  const DType dtype = common_dtype(op, a, b);
  return function(cast(a, dtype), cast(b, dtype));
}

}  // namespace horo
