#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// The `horo` program, with the things in `registry`. Returns its exit status, and throws nothing.
int run_command_line(int argc, const char* const* argv, const Registry& registry);

}  // namespace horo
