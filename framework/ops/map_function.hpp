#pragma once

#include <horo/framework/ops/kernels/elementwise.hpp>
#include <horo/framework/ops/kernels/functions.hpp>
#include <horo/framework/ops/map.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {

/// Internal: `map_elements` on either device, for a function that elementwise.cu compiles.
template <class Function, class... More>
Tensor map_function(const Function& function, const Tensor& first, const More&... more) {
  if (kernels::runs_on_cpu(first, more...)) return map_elements(function, first, more...);
  kernels::Launch on(Device::cuda);
  Tensor result = on.empty(first.shape(), first.dtype());
  dispatch(first.dtype(), [&]<class T>() {
    on.items(first.size(), kernels::MapElements<Function, T, 1 + sizeof...(More)>{
                               function, on.write<T>(result), {on.read<T>(first), on.read<T>(more)...}});
  });
  return result;
}

}  // namespace horo
