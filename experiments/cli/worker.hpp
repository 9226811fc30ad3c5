#pragma once

#include <horo/experiments/training/observer.hpp>
#include <horo/framework/config/registry.hpp>

namespace horo {

/// Runs on every rank but the leader: waits for a command, then trains or does its shard of a comparison.
void run_worker(Registry registry, const Observer& observer);

}  // namespace horo
