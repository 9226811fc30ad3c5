#pragma once

#include <horo/framework/config/config.hpp>

// Brings settings that were written for an earlier release up to date, by the tables in compat/keys.hpp.

namespace horo {

/// Upgrades the map of one component of this kind. An old key overrides its new name, so call this after each
/// merge, while the old key is still the more recent setting.
void upgrade_released_keys(Config& component, std::string_view kind);

/// The same for each component at the top of an experiment.
void upgrade_released_keys(Config& experiment);

/// The current spelling of a dotted key of this experiment.
std::string current_key(const Config& experiment, const std::string& key);

}  // namespace horo
