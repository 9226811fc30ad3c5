#pragma once

#include <horo/experiments/compare/comparison.hpp>

namespace horo {

// What a search over settings has found. Each seed chooses for itself, because one seed's validation data is
// another's test data.

/// For each seed, marks the completed run with the best `selection` score. The lower validation loss decides
/// a tie, and then the order.
void choose_runs(Arm& arm, const std::string& metric, const std::string& selection);

/// For each tuned key, the value that the most seeds chose.
Settings usual_choice(const Arm& arm);

/// One for each numeric key whose lowest or highest value beat all others for most seeds.
std::vector<std::string> search_edge_warnings(const Arm& arm, const std::string& selection);

}  // namespace horo
