#pragma once

#include <filesystem>
#include <string_view>

namespace horo {

/// An environment variable; empty if it is not set.
std::string_view environment(const char* name);

/// The folder that holds libhoro and its optional parts. Its builds for newer CPUs may lie in glibc-hwcaps/
/// below that.
std::filesystem::path library_folder();

/// The vector instructions that this build of the library uses, such as "AVX2".
std::string_view vector_instructions();

}  // namespace horo
