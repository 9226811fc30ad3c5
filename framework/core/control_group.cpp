#include <algorithm>
#include <fstream>
#include <functional>

#include <horo/framework/core/control_group.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

using Folder = std::filesystem::path;
using GroupLimit = std::function<std::optional<Index>(const Folder& group, bool is_version_2)>;

// Nothing if the file is missing, or says "max" or -1.
std::optional<Index> number_in_file(const Folder& file, int position = 0) {
  std::ifstream in(file);
  std::string word;
  for (int i = 0; i <= position; ++i) in >> word;
  const std::optional<Index> number = parse_integer(word);
  return number > 0 ? number : std::nullopt;
}

std::optional<Index> least_group_limit(const Folder& root, const std::string& controller,
                                       const GroupLimit& limit_of) {
  std::optional<Index> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is id:controllers:group.
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t last = line.find(':', first);
    const std::string controllers = line.substr(first, last - first);
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    const Folder mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
    for (Folder group = line.substr(last + 1);; group = group.parent_path()) {
      if (const auto limit = limit_of(mount / group.relative_path(), controllers.empty()))
        least = std::min(*limit, least.value_or(*limit));
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace

std::optional<Index> control_group_bytes(const Folder& root) {
  return least_group_limit(root, "memory", [](const Folder& group, bool is_version_2) {
    return number_in_file(group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
  });
}

std::optional<Index> control_group_cores(const Folder& root) {
  return least_group_limit(root, "cpu", [](const Folder& group, bool is_version_2) {
    const auto quota = number_in_file(group / (is_version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
    const auto period =
        is_version_2 ? number_in_file(group / "cpu.max", 1) : number_in_file(group / "cpu.cfs_period_us");
    return quota && period ? std::optional(divide_up(*quota, *period)) : std::nullopt;
  });
}

}  // namespace horo
