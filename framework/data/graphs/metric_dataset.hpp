#pragma once

#include <horo/framework/data/dataset.hpp>
#include <horo/framework/graph/length_graph.hpp>
#include <horo/framework/graph/node_names.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Distances as a file gives them: along the edges of a graph, or in a matrix.
struct GivenMetric {
  NodeNames names;
  /// Without edges if there is a matrix.
  LengthGraph graph;
  /// Symmetric, float64 [nodes, nodes]; or undefined.
  Tensor matrix = {};
  std::string format = {};
  /// Whether it is a table of edges in which no lengths were found.
  bool lacks_lengths = false;

  /// Names are numbered after those in `known`, and a matrix is then taken for edges between all pairs.
  static GivenMetric read(const Options& data, const Log& log, const NodeNames& known = {});
};

/// The distances from some nodes to all.
struct DistanceRows {
  std::vector<Index> sources;
  /// float32 [sources, nodes], in multiples of a unit. A pair that has no path, or is nearer than
  /// `least_distance`, has 0.
  Tensor table;

  /// In units. The distortion of one nearer pair could outweigh that of all others. Such a distance is
  /// usually a rounded 0, or a phylogeny's least branch length.
  static double least_distance(Index nodes) { return 0.03 / static_cast<double>(nodes); }

  static DistanceRows of(const GivenMetric& metric, std::vector<Index> sources, double unit);
  /// Some of the rows, by their positions.
  DistanceRows rows(std::span<const Index> positions) const;
};

/// A metric, in the form that training and scoring take.
struct MetricDataset : Dataset {
  /// Up to so many nodes, every distance of a graph is kept.
  static constexpr Index most_nodes_for_all_pairs = 6000;
  static constexpr Index near_count = 16;

  /// Its matrix has been let go.
  std::shared_ptr<const GivenMetric> given;
  /// The graph; or, if most pairs are given, their minimum spanning tree.
  std::shared_ptr<const LengthGraph> skeleton;
  /// Whether the skeleton is a tree, and has the metric's distances.
  bool is_tree = false;
  /// About the mean distance.
  double unit = 1;
  /// Every node, or else the landmarks.
  DistanceRows training;
  /// The same, or else other nodes than the landmarks.
  DistanceRows scored;
  /// Each node's nearest others, and their distances in units, as [near_count, nodes]. Where there are too
  /// few, 0 fills in.
  Tensor near_nodes, near_distances;

  Index nodes() const { return given->names.size(); }
  Index training_examples() const override { return nodes(); }
  bool has_all_pairs() const { return std::ssize(training.sources) == nodes(); }
};

void register_metric_source(Registry& registry);

}  // namespace horo
