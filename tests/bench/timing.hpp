#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace horo {

inline double median_milliseconds(double seconds, const std::function<void()>& work, int warm_up_calls = 20) {
  using Clock = std::chrono::steady_clock;
  for (int i = 0; i < warm_up_calls; ++i) work();
  std::vector<double> times;
  for (double total = 0; total < 1000 * seconds; total += times.back()) {
    const auto start = Clock::now();
    work();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace horo
