#pragma once

#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/training/built_model.hpp>
#include <horo/experiments/training/observer.hpp>

// geometry.type=auto.
namespace horo {

/// A checked experiment with a geometry. The rest is set if that came from a search.
struct SearchedExperiment {
  Options experiment;
  std::optional<RunResult::GeometrySearch> search = std::nullopt;
  /// How far the search has trained it, and the data that it has read.
  std::optional<Archive> checkpoint = std::nullopt;
  double train_seconds = 0;
  std::shared_ptr<std::unique_ptr<Dataset>> first_read = nullptr;
};

/// If the geometry is auto, chooses among some signatures by successive halving (Jamieson and Talwalkar
/// 2016).
SearchedExperiment with_geometry_chosen(const Options& experiment, const Registry& registry,
                                        const Observer& observer);

/// For checking the other settings without a search: if the geometry is auto, the ball takes its place.
Options with_geometry_assumed(const Options& experiment, const Registry& registry);

}  // namespace horo
