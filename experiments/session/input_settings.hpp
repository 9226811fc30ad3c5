#pragma once

#include <horo/experiments/session/input.hpp>
#include <horo/experiments/training/built_model.hpp>

// From an Input to the settings that a data source reads. Data in memory travels inside them.

namespace horo {

/// Applies the input's settings to an unchecked experiment, and points its data.* paths at the input.
void apply_input(Config& experiment, const Input& input, const Registry& registry);

/// Whether the input gives data, and not only settings for the experiment's own.
bool gives_data(const Input& input);

/// The checked data.* settings with which a trained model reads the input.
Options settings_for_new_data(const BuiltModel& trained, const Input& input, const Registry& registry);

/// An experiment that was stored as text, with the data of `input` in its place again.
Options with_data_of(const Input& input, const Options& experiment, const Registry& registry);

}  // namespace horo
