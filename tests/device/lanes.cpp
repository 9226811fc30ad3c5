// The lanes of a team, or teams that race, as coroutines.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <vector>

#include <ucontext.h>

#include <horo/framework/core/random.hpp>

#include "device/launch.hpp"

namespace horo::kernels::launch_layer {
namespace {

struct Lane {
  ucontext_t context;
  std::vector<char> stack = std::vector<char>(std::size_t{64} << 10U);
  // The value and the distance of the exchange that it waits at; the distance is -1 once it has finished.
  double offered;
  int distance;
  double received;
};

ucontext_t scheduler;
std::deque<Lane> team;
int running_lane = 0;
const std::function<void(int)>* lane_body = nullptr;

void run_one_lane() {
  (*lane_body)(running_lane);
  team[running_lane].distance = -1;
}

void start(Lane& lane) {
  getcontext(&lane.context);
  lane.context.uc_stack = {lane.stack.data(), 0, lane.stack.size()};
  lane.context.uc_link = &scheduler;
  makecontext(&lane.context, run_one_lane, 0);
}

void start_all(int lanes, const std::function<void(int)>& body) {
  lane_body = &body;
  if (std::ssize(team) < lanes) team.resize(lanes);
  for (int lane = 0; lane < lanes; ++lane) start(team[lane]);
}

void resume(int lane) {
  running_lane = lane;
  swapcontext(&scheduler, &team[lane].context);
}

}  // namespace

int emulated_lanes(int lanes) {
  static const bool has_lanes = std::getenv("HORO_TEST_LANES") != nullptr;  // NOLINT(concurrency-mt-unsafe)
  return has_lanes ? lanes : 1;
}

void run_lanes(int lanes, const std::function<void(int)>& body) {
  if (lanes == 1) return body(0);
  start_all(lanes, body);
  // The order of the lanes alternates, so that a missing barrier shows whichever lane should have waited.
  for (int flip = 0;; flip ^= lanes - 1) {
    for (int turn = 0; turn < lanes; ++turn) resume(turn ^ flip);
    for (int lane = 0; lane < lanes; ++lane) {
      if (team[lane].distance == team[0].distance) continue;
      static_cast<void>(std::fputs("the lanes of a team took different paths\n", stderr));
      std::abort();
    }
    if (team[0].distance < 0) return;
    for (int lane = 0; lane < lanes; ++lane) team[lane].received = team[lane ^ team[0].distance].offered;
  }
}

void run_by_turns(Index count, const std::function<void(Index)>& body) {
  const std::function<void(int)> of_lane = body;
  start_all(static_cast<int>(count), of_lane);
  Random random(0);
  for (std::vector<Index> running = indices(count); !running.empty();) {
    Index& chosen = running[random.below(std::ssize(running))];
    resume(static_cast<int>(chosen));
    if (team[chosen].distance >= 0) continue;
    chosen = running.back();
    running.pop_back();
  }
}

double exchange_between_lanes(double value, int distance) {
  Lane& lane = team[running_lane];
  lane.offered = value;
  lane.distance = distance;
  swapcontext(&lane.context, &scheduler);
  return lane.received;
}

}  // namespace horo::kernels::launch_layer
