#pragma once

#include <functional>
#include <map>

#include <horo/experiments/compare/plan.hpp>

namespace horo {

/// The numbers that an experiment's `auto` settings come to on its data, by dotted key.
using AutomaticSettings = std::function<std::map<std::string, double>(const Options& experiment)>;

/// An arm of `base` for each cell of `vary`, with a trial for each cell of `tune`. Flat arms repeat that
/// search for each cell of `for_flat`, and arms with fewer trials than others get a finer search of the rate.
std::vector<PlannedArm> plan_arms(const Config& base, const Config& vary, const Config& tune,
                                  const Config& for_flat, const AutomaticSettings& automatic,
                                  const Registry& registry);

}  // namespace horo
