#pragma once

#include <horo/models/model.hpp>

namespace horo {

void register_embedding(Registry& registry);

}  // namespace horo
