#pragma once

#include <horo/framework/core/device.hpp>
#include <horo/framework/device/backend.hpp>

#include HORO_DEVICE_LAUNCH

// For .cu files. A kernel is a trivially copyable functor: operator()(Index item), or operator()(Index item,
// team) if several threads work on an item. A folder's .cu file lists its kernels, and each back end's
// library compiles that file with its own launch layer.
namespace horo::kernels {

/// A static object of this type compiles and registers these kernels.
template <class... Kernels>
struct Compile {
  Compile() { (register_kernel(launch_layer::name, typeid(Kernels), {launch_layer::launch<Kernels>}), ...); }
};

/// The same for templates of one element type, for float and double.
template <template <class> class... Kernels>
using CompileFloating = Compile<Kernels<float>..., Kernels<double>...>;

}  // namespace horo::kernels
