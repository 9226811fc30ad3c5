#pragma once

#include <functional>

#include <horo/framework/core/index.hpp>

namespace horo {

/// Internal: calls task(0) ... task(count - 1) on this thread and `threads` - 1 workers of the current TBB
/// arena, and rethrows the first exception.
///
/// A training step has dozens of loops of a few microseconds, and TBB takes over two to start and join each.
/// So after a loop the workers spin for a while, and the next one reaches them without the scheduler.
void fork_join(Index count, int threads, const std::function<void(Index)>& task);

/// Runs `work`, whose loops get workers of their own. It is for the start of an arena, since a spinning
/// worker stays in the one that it came from.
void with_own_workers(const std::function<void()>& work);

}  // namespace horo
