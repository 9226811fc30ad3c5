#pragma once

#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/session/input.hpp>
#include <horo/experiments/training/observer.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// The runs of a comparison that are still to do.
struct Jobs {
  struct Job {
    Path folder;
    std::string experiment;
    Index seed;
  };
  std::vector<Job> list;
  /// Every rank must see it, and the data that it was made for.
  Path plan_file;
  /// How many runs the whole plan has.
  Index planned = 0;
  /// How many execute at once in a process, sharing its threads; 0 is one for each thread, or one on a GPU.
  Index at_once = 0;
  /// Data in memory, which other ranks are not sent.
  Input data = {};

  /// Returns the result of each job. Under MPI every rank calls this, and runs its shard. Throws Interrupted
  /// once the runs in progress are saved.
  std::vector<RunResult> run(const Registry& registry, const Observer& observer) const;

  Archive save() const;
  static Jobs load(const Archive& archive);
};

}  // namespace horo
