#pragma once

#include <horo/experiments/training/built_model.hpp>

namespace horo {

/// Loads train.weights into a prepared model, and says what was loaded, missing and unused.
void load_starting_weights(const BuiltModel& built, const Registry& registry, const Log& log);

}  // namespace horo
