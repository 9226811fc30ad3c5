#pragma once

#include <horo/models/model.hpp>

namespace horo {

/// The model `classifier`: a list of layers, a head that gives class scores, and cross-entropy.
void register_classifier(Registry& registry);

}  // namespace horo
