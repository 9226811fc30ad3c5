#pragma once

#include <horo/framework/config/config.hpp>

namespace horo {

/// Settles what the geometry and the model of a checked experiment have to agree on. `given` is the
/// experiment before its defaults were filled in.
///
/// A product's factors without a dim share what is left of model.dim. If all have one, their total is
/// model.dim, and it is an error for the user to give another. A sphere without a k is made large enough for
/// a map.
void settle_geometry_defaults(Config& checked, const Config& given);

}  // namespace horo
