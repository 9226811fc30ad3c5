#include <atomic>
#include <chrono>
#include <thread>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

using namespace std::chrono_literals;

bool runs_each_task_once(Index count) {
  std::vector<std::atomic<int>> calls(count);
  parallel_tasks(count, [&](Index i) { ++calls[i]; });
  return std::ranges::all_of(calls, [](const std::atomic<int>& own) { return own == 1; });
}

TEST_CASE("parallel loops run each task once, whether the workers are spinning or asleep") {
  with_threads(GENERATE(2, 3, 8), [] {
    for (const Index count : {0, 1, 2, 3, 7, 64, 65, 1000, 12'345}) {
      CHECK(runs_each_task_once(count));
      std::this_thread::sleep_for(2ms);
      CHECK(runs_each_task_once(count));
    }
  });
}

TEST_CASE("a sleeping worker wakes for a parallel loop") {
  with_threads(2, [] {
    for (const auto pause : {0us, 450us, 500us, 550us, 5000us}) {
      std::this_thread::sleep_for(pause);
      std::atomic<int> started = 0;
      std::atomic<int> met = 0;
      parallel_tasks(2, [&](Index) {
        ++started;
        for (int tries = 0; started < 2 && tries < 10'000; ++tries) std::this_thread::sleep_for(1ms);
        met += started == 2 ? 1 : 0;
      });
      CHECK(met == 2);
    }
  });
}

TEST_CASE("parallel loops can be nested, and started by several threads at once") {
  std::atomic<int> sound = 0;
  const auto nested = [&] {
    with_threads(3, [&] {
      for (int round = 0; round < 50; ++round)
        parallel_tasks(4, [&](Index i) { sound += runs_each_task_once(30 * i) ? 1 : 0; });
    });
  };
  {
    const std::jthread other(nested);
    nested();
  }
  CHECK(sound == 2 * 50 * 4);
}

TEST_CASE("the tasks of a loop keep to its own limit on threads, right after a wider loop") {
  std::atomic<int> too_wide = 0;
  for (int round = 0; round < 20; ++round) {
    for (const int threads : {4, 2}) {
      with_threads(threads, [&] {
        parallel_tasks(threads, [&](Index) {
          std::this_thread::sleep_for(200us);
          too_wide += thread_count() > threads ? 1 : 0;
        });
      });
    }
  }
  CHECK(too_wide == 0);
}

TEST_CASE("an error in any task reaches the caller, and the next loop is whole") {
  with_threads(3, [] {
    for (const Index count : {3, 500}) {
      for (const Index failing : {Index{0}, count - 1}) {
        const auto task = [failing](Index i) {
          if (i == failing) throw InputError("task {}", i);
        };
        CHECK(error_of([&] { parallel_tasks(count, task); }) == fmt::format("task {}", failing));
        CHECK(runs_each_task_once(count));
      }
    }
  });
}

TEST_CASE("the largest magnitude is found in any thread's part") {
  with_threads(3, [] {
    for (const Index position : {0, 50'000, 99'999}) {
      const Tensor x = Tensor::full({100'000}, 1, f32);
      x.set(position, -7);
      CHECK(largest_magnitude(x) == 7);
      x.set(position, NAN);
      CHECK(std::isnan(largest_magnitude(x)));
    }
  });
}

}  // namespace
}  // namespace horo::testing
