#pragma once

#include <atomic>

#include <horo/framework/core/index.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

class Ranks;

/// How far the epochs of a run, or the runs of a comparison, have come.
struct Progress {
  /// `done` may be fractional, `first` is how many were done when this invocation began, and `last` is the
  /// most that there will be.
  double done;
  Index first;
  Index last;
  /// The scores of the last whole epoch, or null.
  const Metrics* latest;
  const char* unit = "epoch";
};

/// The callbacks and controls of a run. The default ignores everything.
struct Observer {
  Log log = {};
  /// Called after every step, so it must be quick.
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// If this becomes true, the run saves its last whole epoch and ends as interrupted.
  const std::atomic<bool>* stop = nullptr;
  /// Set by `run_command_line` in an MPI job of several ranks.
  Ranks* ranks = nullptr;
  /// Called after each epoch, once the session's result, history and checkpoint include it.
  std::function<void()> epoch_done = [] {};
};

}  // namespace horo
