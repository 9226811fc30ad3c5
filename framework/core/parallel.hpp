#pragma once

#include <algorithm>
#include <functional>

#include <horo/framework/core/index.hpp>

namespace horo {

/// The number of threads that parallel work started from this thread may use.
int thread_count();

/// Runs `work` with its parallel parts limited to `threads` threads; 0 means every core that the CPU quota
/// allows.
void with_threads(int threads, const std::function<void()>& work);

/// Calls task(0) ... task(count - 1) on the threads, and rethrows the first exception.
void parallel_tasks(Index count, const std::function<void(Index)>& task);

/// Below this many elements of simple arithmetic, waking a thread costs more than it saves.
inline constexpr Index elements_per_task = Index{1} << 14;

/// How many rows of `width` elements are worth a task of their own.
constexpr Index rows_per_task(Index width) {
  return std::max<Index>(1, elements_per_task / std::max<Index>(1, width));
}

/// Calls body(begin, end) on consecutive chunks of `chunk` items. The chunks do not depend on the number of
/// threads, so neither do sums that are taken chunk by chunk.
template <class Body>
void parallel_for(Index count, Index chunk, const Body& body) {
  if (count > chunk) {
    const auto task = [&](Index i) { body(i * chunk, std::min(count, (i + 1) * chunk)); };
    parallel_tasks(divide_up(count, chunk), std::cref(task));
  } else if (count > 0) {
    body(Index{0}, count);
  }
}

/// The same for work whose result does not depend on the chunking, so that it can be split evenly over the
/// threads. A chunk is a multiple of `multiple`, and has about `least` items or more.
template <class Body>
void parallel_evenly(Index count, Index least, const Body& body, Index multiple = 16) {
  const Index tasks = count < 2 * least ? 1 : std::min<Index>(count / least, thread_count());
  parallel_for(count, round_up(divide_up(count, tasks), multiple), body);
}

/// The sum of part(begin, end) over the chunks of parallel_for, added in their order.
template <class Part>
double parallel_sum(Index count, Index chunk, const Part& part) {
  if (count <= chunk) return part(Index{0}, count);
  std::vector<double> parts(divide_up(count, chunk));
  parallel_for(count, chunk, [&](Index begin, Index end) { parts[begin / chunk] = part(begin, end); });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace horo
