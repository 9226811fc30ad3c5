#pragma once

#include <horo/framework/config/config.hpp>

namespace horo {

/// Makes model.dim and the dimensions of a product's factors agree, in a checked experiment. Factors without
/// a dim share what is left of model.dim. If all have one, their total is model.dim, and it is an error for
/// the user to give another.
void settle_product_dims(Config& experiment);

}  // namespace horo
