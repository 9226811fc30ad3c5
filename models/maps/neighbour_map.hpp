#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// Part of `standard_registry`.
void register_neighbour_map(Registry& registry);

}  // namespace horo
