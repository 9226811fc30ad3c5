#include <map>
#include <mutex>

#include <horo/framework/device/backend.hpp>

namespace horo::kernels {
namespace {

struct KernelTable {
  std::mutex mutex;
  std::map<std::pair<std::string_view, std::type_index>, CompiledKernel> kernels;
};

KernelTable& kernel_table() {
  static auto* table = new KernelTable;  // Never destroyed: queued calls point into it.
  return *table;
}

}  // namespace

void register_kernel(std::string_view backend, std::type_index functor, CompiledKernel kernel) {
  const std::scoped_lock lock(kernel_table().mutex);
  kernel_table().kernels.insert({{backend, functor}, kernel});
}

const CompiledKernel* find_kernel(std::string_view backend, std::type_index functor) {
  const std::scoped_lock lock(kernel_table().mutex);
  const auto found = kernel_table().kernels.find({backend, functor});
  return found == kernel_table().kernels.end() ? nullptr : &found->second;
}

}  // namespace horo::kernels
