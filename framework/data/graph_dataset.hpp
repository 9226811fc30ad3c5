#pragma once

#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/graded_pairs.hpp>
#include <horo/framework/graph/graph.hpp>

namespace horo {

/// A graph, with some of its links held out.
struct GraphDataset : Dataset {
  /// All that training may see.
  Graph graph;
  Adjacency validation;
  Adjacency test;
  /// One for each of graph.pairs.edges(), or empty.
  std::vector<double> weights;
  /// One for each node, or empty. They only colour pictures.
  std::vector<std::string> labels;
  std::vector<GradedPair> graded_pairs;
};

/// Part of `standard_registry`.
void register_graph_sources(Registry& registry);

}  // namespace horo
