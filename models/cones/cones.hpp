#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// Part of `standard_registry`.
void register_cones(Registry& registry);

}  // namespace horo
