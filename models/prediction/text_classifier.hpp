#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// The model `text_classifier`: a classifier whose layers take an encoded text, or a pair of them.
void register_text_classifier(Registry& registry);

}  // namespace horo
