#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <horo/framework/core/memory.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

namespace {

// Slurm and containers set their memory limit on the process's control group or on an ancestor of it.
std::size_t least_group_limit(std::size_t least) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find(':', line.find(':') + 1) + 1);;
         group = group.parent_path()) {
      std::string limit;
      std::ifstream(root / group.relative_path() / (is_unified ? "memory.max" : "memory.limit_in_bytes")) >>
          limit;
      if (const auto bytes = parse_integer(limit)) least = std::min(least, static_cast<std::size_t>(*bytes));
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace

std::size_t memory_limit() {
  static const std::size_t limit = [] {
    const auto physical =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    return least_group_limit(std::min<std::size_t>(physical, address_space.rlim_cur));
  }();
  return limit;
}

std::string bytes_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace horo
