#pragma once

#include <horo/framework/config/registry.hpp>

namespace horo {

/// A registry with all of Horo's own geometries, layers, optimizers, schedules, data sources and models.
Registry standard_registry();

// NOLINTBEGIN(readability-redundant-declaration): compat/names.hpp declares them too
/// Its parts. `register_models` also adds the geometries, losses and latent distributions that models use.
void register_models(Registry& registry);
void register_data_sources(Registry& registry);
void register_layers(Registry& registry);
// NOLINTEND(readability-redundant-declaration)

}  // namespace horo
