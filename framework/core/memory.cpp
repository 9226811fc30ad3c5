#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <horo/framework/core/control_group.hpp>
#include <horo/framework/core/memory.hpp>

namespace horo {

std::size_t memory_limit() {
  static const std::size_t limit = [] {
    const auto physical =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    return std::min<std::size_t>({physical, address_space.rlim_cur,
                                  static_cast<std::size_t>(control_group_bytes().value_or(physical))});
  }();
  return limit;
}

void prefer_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  // It is only advice, so a refusal changes nothing.
  if (std::align(huge_page, huge_page, data, bytes) != nullptr)
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

std::string bytes_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace horo
