#pragma once

#include <horo/experiments/distributed/ranks.hpp>
#include <horo/experiments/training/training_loop.hpp>

// What ranks exchange before training and after each epoch. RankParallel does the exchanges of a step.

namespace horo {

/// On the leader: tells the workers to prepare this experiment. Throws if its model cannot be split.
void announce_training(const BuiltModel& built, const Registry& registry, Ranks& ranks);

/// On every rank, once prepared: the workers load the leader's checkpoint. Throws if their data differs.
void start_from_leader(TrainingLoop& loop, const BuiltModel& built, Ranks& ranks);

/// On every rank, after an epoch. All take the leader's state, such as batch norm's estimates, and its
/// validation scores, so that they stop together. The leader takes their health counts.
Metrics conclude_parallel_epoch(const BuiltModel& built, Ranks& ranks);

}  // namespace horo
