#pragma once

#include <utility>

#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// An undirected graph whose edges have lengths, for shortest paths.
class LengthGraph {
 public:
  /// A node, with its distance or the length of the edge to it.
  struct Reach {
    double length;
    Node node;
    auto operator<=>(const Reach&) const = default;
  };
  /// Infinite lengths and `no_node` where there is no path. `order` has the nodes that have one, nearest
  /// first.
  struct Paths {
    std::vector<double> lengths;
    std::vector<Node> previous;
    std::vector<Node> order;
  };

  LengthGraph() = default;
  /// One length for each edge, from 0. Of parallel edges the shortest counts.
  LengthGraph(Index nodes, std::span<const Edge> edges, std::span<const double> lengths);

  Index nodes() const { return std::ssize(starts_) - 1; }
  /// Each edge once, with its length.
  std::pair<std::vector<Edge>, std::vector<double>> edges() const;
  Index edge_count() const { return std::ssize(steps_) / 2; }
  /// Shortest first.
  std::span<const Reach> operator[](Index node) const {
    return {steps_.data() + starts_[node], steps_.data() + starts_[node + 1]};
  }

  Paths paths_from(Node source) const;
  /// Up to `count` other nodes, nearest first, in a time that does not grow with the graph.
  std::vector<Reach> nearest(Node source, Index count) const;

 private:
  std::vector<Index> starts_{0};
  std::vector<Reach> steps_;
  bool has_equal_lengths_ = true;
};

}  // namespace horo
