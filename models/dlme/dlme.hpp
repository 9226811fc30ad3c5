#pragma once

#include <horo/models/model.hpp>

namespace horo {

/// The model `dlme`: Deep Local-flatness Manifold Embedding (Zang et al. 2022), in any geometry.
void register_dlme(Registry& registry);

}  // namespace horo
