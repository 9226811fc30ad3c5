#pragma once

#include <filesystem>
#include <string_view>

namespace horo {

/// An environment variable; empty if it is not set.
std::string_view environment(const char* name);

/// The folder that holds libhoro and its optional parts.
std::filesystem::path library_folder();

}  // namespace horo
