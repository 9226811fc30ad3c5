#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// Part of `standard_registry`.
void register_taxonomy(Registry& registry);

}  // namespace horo
