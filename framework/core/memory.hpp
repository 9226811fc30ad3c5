#pragma once

#include <cstddef>
#include <string>

namespace horo {

/// The memory limit of this process: the least of physical memory, its control group's limit and `ulimit -v`.
std::size_t memory_limit();

/// "1.5 GB".
std::string bytes_text(double bytes);

}  // namespace horo
