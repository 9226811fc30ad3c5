#pragma once

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// A new tensor of function(a, b, ...) at each element, threaded and not recorded: the building block of
/// elementwise ops. The tensors have one shape and type, and `function` is generic over float and double.
/// It runs on the CPU, and copies tensors of the GPU there; `row_op` can have a GPU kernel.
template <class Function, class... More>
Tensor map_elements(const Function& function, const Tensor& first, const More&... more) {
  (require_alike("map_elements", first, more), ...);
  Tensor result = Tensor::empty(first.shape(), first.dtype());
  dispatch(
      first.dtype(),
      [&]<class T>() {
        parallel_evenly(first.size(), elements_per_task, [&](Index begin, Index end) {
          [begin, end, function](T* __restrict out, const auto*... in) {
            for (Index i = begin; i < end; ++i) out[i] = static_cast<T>(function(in[i]...));
          }(result.data<T>(), first.data<const T>(), more.template data<const T>()...);
        });
      },
      "map_elements");
  return result;
}

}  // namespace horo
