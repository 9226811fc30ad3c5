#include <dlfcn.h>

#include <horo/experiments/settings/shared_files.hpp>

namespace horo {

Path library_folder() {
  static const Path folder = [] {
    static const char anchor = 0;
    Dl_info library{};
    dladdr(&anchor, &library);
    return std::filesystem::canonical(library.dli_fname).parent_path();
  }();
  return folder;
}

Path shared_files() { return (library_folder() / HORO_SHARE_FROM_LIBRARY).lexically_normal(); }

}  // namespace horo
