#pragma once

#include <horo/experiments/compare/jobs.hpp>
#include <horo/experiments/distributed/ranks.hpp>
#include <horo/experiments/training/training_loop.hpp>

// What the leader tells the other ranks to do, and how they do it.
namespace horo {

/// Sets the other ranks to build this experiment, and to wait for `start_followers`. Throws if its model
/// cannot be shared. Both do nothing outside a job of several ranks.
void order_training(const BuiltModel& built, const Registry& registry, const Observer& observer);
void start_followers(const TrainingLoop& loop, const Observer& observer);

/// Sets them to carry out their shares of a comparison's runs.
void order_jobs(const Jobs& jobs, const Registry& registry, const Observer& observer);

/// The life of every rank but the leader: waits for an order, and follows it.
void follow_orders(Registry registry, const Observer& observer);

}  // namespace horo
