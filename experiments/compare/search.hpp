#pragma once

#include <span>

#include <horo/experiments/compare/comparison.hpp>

namespace horo {

// The results of a search over settings. Each seed selects separately, because one seed's validation data is
// another seed's test data.

/// For each seed, marks the completed run with the best `selection` score. The lower validation loss decides
/// a tie, and then the order.
void choose_runs(Arm& arm, const std::string& metric, const std::string& selection);

/// For each tuned key, the value that the most seeds chose.
Settings usual_choice(const Arm& arm);

/// A warning for each numeric key whose lowest or highest value beat all others for most seeds.
std::vector<std::string> search_edge_warnings(const Arm& arm, const std::string& selection);

/// The keys that any of their runs tunes.
std::vector<std::string> tuned_keys(std::span<const Arm> arms);

}  // namespace horo
