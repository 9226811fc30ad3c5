#include <cstdlib>

#include <dlfcn.h>

#include <horo/framework/core/environment.hpp>

namespace horo {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Horo sets none
  return value == nullptr ? "" : value;
}

std::filesystem::path library_folder() {
  static const std::filesystem::path folder = [] {
    static const char anchor = 0;
    Dl_info library{};
    dladdr(&anchor, &library);
    return std::filesystem::canonical(library.dli_fname).parent_path();
  }();
  return folder;
}

}  // namespace horo
