#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// The sources `text` and `noisy_prefix`. Both give a TableDataset whose samples have `texts` and no
/// features.
void register_text_sources(Registry& registry);

}  // namespace horo
