#pragma once

#include <atomic>

#include <horo/framework/core/index.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

struct Progress {
  /// Epochs done, which need not be whole; the epoch that this sitting began at; and the most that there will
  /// be.
  double epochs_done;
  Index first_epoch;
  Index last_epoch;
  /// The scores of the last whole epoch.
  const Metrics* latest;
};

/// How a run keeps in touch with whoever started it. The default hears nothing.
struct Observer {
  Log log;
  /// Called after every step, so it must be quick.
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// If this becomes true, the run saves its last whole epoch and ends as interrupted.
  const std::atomic<bool>* stop = nullptr;
};

}  // namespace horo
