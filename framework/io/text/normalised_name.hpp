#pragma once

#include <string>

namespace horo {

/// Internal: without case, invisible characters, spaces and leading zeros, and with one encoding for each
/// accent.
std::string normalised_name(const std::string& name);

}  // namespace horo
