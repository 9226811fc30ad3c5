#pragma once

#include <horo/framework/device/backend.hpp>
#include <horo/framework/device/team.hpp>

// The launch layer of the test device, which runs kernels on the host.
namespace horo::kernels::launch_layer {

inline constexpr std::string_view name = "test";

/// Aborts if a word of the functor is an address of the host.
void require_no_host_pointer(const void* functor, std::size_t bytes, const char* kernel);

/// With HORO_TEST_LANES set, a team has all its lanes, as coroutines that take turns at each exchange and
/// barrier. That is slow, so otherwise it has one.
int emulated_lanes(int lanes);
void run_lanes(int lanes, const std::function<void(int lane)>& body);
double exchange_between_lanes(double value, int distance);
/// Runs body(0) ... body(count - 1) as coroutines that take turns at each barrier, in a random order.
void run_by_turns(Index count, const std::function<void(Index)>& body);

struct Warp {
  bool takes_turns;

  template <class T>
  T exchange(T value, int distance) const {
    static_assert(std::is_floating_point_v<T>);
    return static_cast<T>(exchange_between_lanes(value, distance));
  }
  void barrier() const {
    if (takes_turns) exchange_between_lanes(0, 0);
  }
};

/// Items run from the last to the first, so that a kernel that relies on their order fails.
template <class Kernel>
void launch(const KernelCall& call, void* /*stream*/) {
  Kernel kernel = *static_cast<const Kernel*>(call.functor);
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&kernel);
  require_no_host_pointer(&kernel, sizeof kernel, typeid(Kernel).name());
#endif
  if constexpr (requires { Kernel::is_lock_free; }) {
    if (call.count > 1)
      return run_by_turns(call.count, [&](Index item) { kernel(item, Team<Warp>{0, 1, {true}}); });
  }
  if constexpr (TeamKernel<Kernel>) {
    const int lanes = emulated_lanes(call.lanes);
    run_lanes(lanes, [&](int lane) {
      for (Index item = call.count; item-- > 0;) kernel(item, Team<Warp>{lane, lanes, {lanes > 1}});
    });
  } else {
    for (Index item = call.count; item-- > 0;) kernel(item);
  }
}

}  // namespace horo::kernels::launch_layer
