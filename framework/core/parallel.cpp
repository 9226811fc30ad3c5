#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <horo/framework/core/parallel.hpp>

namespace horo {

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void with_threads(int threads, const std::function<void()>& work) {
  const int cores = tbb::info::default_concurrency();
  // Without this, TBB keeps to the number of cores and prints a warning.
  const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism, std::max(threads, cores));
  tbb::task_arena(threads > 0 ? threads : cores).execute(work);
}

void parallel_tasks(Index count, const std::function<void(Index)>& task) {
  // Short loops give each thread the same tasks every time, which keeps its data in its own cache. Long ones
  // are balanced as they go.
  constexpr Index most_static_tasks = 64;
  if (count == 1 || thread_count() == 1) {
    for (Index i = 0; i < count; ++i) task(i);
  } else if (count <= most_static_tasks) {
    tbb::parallel_for(Index{0}, count, task, tbb::static_partitioner());
  } else {
    tbb::parallel_for(Index{0}, count, task);
  }
}

}  // namespace horo
