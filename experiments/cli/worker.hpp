#pragma once

#include <horo/experiments/training/observer.hpp>
#include <horo/framework/config/registry.hpp>

namespace horo {

/// What every rank but the leader does: waits for a command, then trains or takes its part of a comparison.
void run_worker(Registry registry, const Observer& observer);

}  // namespace horo
