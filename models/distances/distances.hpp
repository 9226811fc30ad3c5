#pragma once

#include <horo/models/model.hpp>

namespace horo {

void register_distances(Registry& registry);

}  // namespace horo
