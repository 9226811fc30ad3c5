#pragma once

#include <horo/experiments/report/page.hpp>
#include <horo/experiments/runs/run_result.hpp>
#include <horo/framework/config/options.hpp>

namespace horo {

/// A run's result and warnings, then the model's pictures, the curves, the numerical health, the input and
/// the settings.
Page run_page(const std::string& name, const Options& experiment, const RunResult& result,
              const History& history, const std::vector<Picture>& pictures);

}  // namespace horo
