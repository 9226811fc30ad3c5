#include <atomic>
#include <climits>
#include <memory>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <horo/framework/core/control_group.hpp>
#include <horo/framework/core/device.hpp>
#include <horo/framework/core/fork_join.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo {

namespace {

// While this is above 0, the arena of some `with_threads` sets the number of threads.
std::atomic<int> chosen_arenas = 0;

// oneTBB respects the affinity mask, but not a container's quota.
int usable_cores() {
  static const auto cores = static_cast<int>(
      std::min<Index>(tbb::info::default_concurrency(), control_group_cores().value_or(INT_MAX)));
  return cores;
}

bool exceeds_quota() {
  return chosen_arenas == 0 && tbb::this_task_arena::max_concurrency() > usable_cores();
}

}  // namespace

int thread_count() { return exceeds_quota() ? usable_cores() : tbb::this_task_arena::max_concurrency(); }

void with_threads(int threads, const std::function<void()>& work) {
  // Without this, TBB keeps to the number of cores and prints a warning.
  const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism,
                                      std::max(threads, tbb::info::default_concurrency()));
  ++chosen_arenas;
  const std::unique_ptr<std::atomic<int>, void (*)(std::atomic<int>*)> leave(
      &chosen_arenas, [](std::atomic<int>* count) { --*count; });
  tbb::task_arena(threads > 0 ? threads : usable_cores()).execute([&] { with_own_workers(work); });
}

void parallel_tasks(Index count, const std::function<void(Index)>& task) {
  // The other threads are outside the caller's scope, and a task's result must not depend on its thread.
  const DeviceScope on_cpu(Device::cpu);
  const int threads = thread_count();
  if (count <= 1 || threads == 1) {
    for (Index i = 0; i < count; ++i) task(i);
  } else if (exceeds_quota()) {
    static tbb::task_arena within_quota(usable_cores());
    within_quota.execute([&] { parallel_tasks(count, task); });
  } else {
    fork_join(count, threads, task);
  }
}

}  // namespace horo
