#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// The sources `diffusion_tree` and `swiss_roll`: tables whose true distances are known.
void register_generated_tables(Registry& registry);

}  // namespace horo
