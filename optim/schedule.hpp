#pragma once

#include <functional>

#include <horo/framework/config/registry.hpp>

namespace horo {

/// The factor on the learning rate after some number of epochs, which need not be whole.
using Schedule = std::function<double(double epochs_done)>;

/// The registry's kind for what `train.schedule` names.
struct ScheduleKind {
  static constexpr const char* name = "schedule";
  /// The second argument is the length of the run in epochs.
  using Factory = std::function<Schedule(const Options&, Index)>;
};

/// Part of `standard_registry`.
void register_schedules(Registry& registry);

}  // namespace horo
