#pragma once

#include <horo/models/model.hpp>

namespace horo {

/// The model `walk_embedding`: skip-gram on walks over a heterogeneous network (Wang et al. 2021).
void register_walk_embedding(Registry& registry);

}  // namespace horo
