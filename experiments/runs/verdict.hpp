#pragma once

#include <optional>

#include <horo/experiments/runs/run_result.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/models/baseline.hpp>

namespace horo {

/// The model against the best of the plain methods; nothing if no method shares an item with it.
std::optional<Verdict> verdict_on(const Baselines& baselines, const RunResult& result);

/// A header, the model and each plain method, with the scores that they share.
TextRows baseline_rows(const RunResult& result);

/// "map (reconstruction)" for a score of the links that were trained on, and otherwise the name.
std::string metric_title(const std::string& metric);
bool scores_reconstruction(const std::string& metric);

/// The scores, the plain methods and the verdict, as `horo run` prints them.
std::string run_summary(const RunResult& result);

}  // namespace horo
