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
    const std::filesystem::path own = std::filesystem::canonical(library.dli_fname).parent_path();
    return own.parent_path().filename() == "glibc-hwcaps" ? own.parent_path().parent_path() : own;
  }();
  return folder;
}

std::string_view vector_instructions() {
#if defined(__AVX512F__)
  return "AVX-512";
#elif defined(__AVX2__)
  return "AVX2";
#else
  return "baseline";
#endif
}

}  // namespace horo
