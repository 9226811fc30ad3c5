#pragma once

#include <algorithm>
#include <compare>
#include <span>

#include <horo/framework/core/index.hpp>

namespace horo {

/// A node's index. It has 32 bits because these take most of a graph's memory.
using Node = std::int32_t;
inline constexpr Node no_node = -1;

/// An ordered pair of nodes.
struct Edge {
  Node from;
  Node to;
  auto operator<=>(const Edge&) const = default;
};

/// For each node, the nodes that it points to, each once and in ascending order.
class Adjacency : public released::AdjacencyMembers<Adjacency> {
 public:
  Adjacency() = default;
  Adjacency(Index nodes, std::span<const Edge> edges);
  /// From the CSR form, in which each node's targets must be distinct and ascending.
  static Adjacency from_csr(std::vector<Index> starts, std::vector<Node> targets);
  /// With each edge in both directions.
  static Adjacency undirected(Index nodes, std::vector<Edge> edges);

  Index nodes() const { return std::ssize(starts_) - 1; }
  /// The number of edges, with each direction counted.
  Index size() const { return std::ssize(targets_); }
  std::span<const Node> operator[](Index node) const {
    return {targets_.data() + starts_[node], targets_.data() + starts_[node + 1]};
  }
  Index degree(Index node) const { return starts_[node + 1] - starts_[node]; }
  bool contains(Edge edge) const {
    return std::binary_search(targets_.data() + starts_[edge.from], targets_.data() + starts_[edge.from + 1],
                              edge.to);
  }

  /// In ascending order.
  std::vector<Edge> edges() const;
  /// The one at `index` among those.
  Edge edge(Index index) const;
  /// For each node, how many point to it.
  std::vector<double> in_degrees() const;
  Adjacency reversed() const;
  /// The edges of both.
  Adjacency with(const Adjacency& other) const;

  /// The number of nodes that are neither `node` nor its neighbours, and the one at `index` among them.
  Index non_neighbours(Index node) const { return nodes() - 1 - degree(node); }
  Node non_neighbour(Node node, Index index) const;

  /// The CSR form: the targets of node i are those from starts()[i] to starts()[i + 1].
  std::span<const Index> starts() const { return starts_; }
  std::span<const Node> targets() const { return targets_; }

 private:
  std::vector<Index> starts_{0};
  std::vector<Node> targets_;
};

/// A breadth-first search: the nodes reached, in order, with the predecessor of each.
struct Search {
  explicit Search(Index nodes) : hops(nodes, -1), previous(nodes, no_node) {}
  /// Continues from these nodes, skipping any that have been reached already.
  void spread(const Adjacency& graph, std::span<const Node> starts);

  std::vector<Node> order;
  /// -1 for a node that is not reached.
  std::vector<Node> hops;
  std::vector<Node> previous;
};

/// The nodes of each connected component of an undirected graph, the largest first.
std::vector<std::vector<Node>> components(const Adjacency& graph);

}  // namespace horo
