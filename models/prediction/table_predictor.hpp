#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// The models `classifier` and `regressor`.
void register_table_predictors(Registry& registry);

}  // namespace horo
