#include <dlfcn.h>

#include <horo/experiments/shared_files.hpp>

namespace horo {

// Beside the library, wherever that has been put: lib/libhoro.so and share/horo.
Path shared_files() {
  static const Path folder = [] {
    static const char anchor = 0;
    Dl_info library{};
    dladdr(&anchor, &library);
    return (std::filesystem::canonical(library.dli_fname).parent_path() / HORO_SHARE_FROM_LIBRARY)
        .lexically_normal();
  }();
  return folder;
}

}  // namespace horo
