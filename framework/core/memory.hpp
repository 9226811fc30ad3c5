#pragma once

#include <cstddef>
#include <string>

namespace horo {

/// The most that this process can hold: the least of the machine's memory and of the limits of its control
/// group and of `ulimit -v`.
std::size_t memory_limit();

/// "1.5 GB".
std::string bytes_text(double bytes);

}  // namespace horo
