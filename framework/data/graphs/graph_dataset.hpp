#pragma once

#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/graphs/graded_pairs.hpp>
#include <horo/framework/graph/named_graph.hpp>
#include <horo/framework/graph/node_types.hpp>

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
  /// Empty unless the network is heterogeneous.
  NodeTypes types;
  /// The pairs that the user's test file marks as not linked, or none.
  std::vector<Edge> test_non_links;
  /// Whether a hierarchy holds out direct edges, and not pairs that the training edges imply.
  bool holds_out_edges = false;
  /// The pairs of the closure that need a held-out edge. They are neither trained on, scored nor negatives.
  Adjacency implied = {};
  /// As `test_non_links`, of the validation file.
  std::vector<Edge> validation_non_links = {};
};

/// The unlinked pairs that held-out links are compared with.
struct NonLinks {
  std::vector<Edge> validation;
  std::vector<Edge> test;
};

}  // namespace horo
