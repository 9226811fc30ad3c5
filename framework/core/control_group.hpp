#pragma once

#include <filesystem>
#include <optional>

#include <horo/framework/core/index.hpp>

// The limits that Slurm and containers set on a process's control group or on an ancestor of it, in version 1
// or 2 of Linux's interface. `root` is that of the file system.

namespace horo {

std::optional<Index> control_group_bytes(const std::filesystem::path& root = "/");
/// The CPU quota in cores, rounded up.
std::optional<Index> control_group_cores(const std::filesystem::path& root = "/");

}  // namespace horo
