#pragma once

#include <horo/framework/config/config.hpp>

// Brings settings that were written for an earlier release up to date, by the tables in compat/keys.hpp.

namespace horo {

/// For the map of one component of this kind. An old key replaces the value of its new one, so call this
/// after each merge, while the old key is the later of the two.
void upgrade_released_keys(Config& component, std::string_view kind);

/// The same for each component at the top of an experiment.
void upgrade_released_keys(Config& experiment);

/// Today's spelling of a dotted key of this experiment.
std::string current_key(const Config& experiment, const std::string& key);

}  // namespace horo
