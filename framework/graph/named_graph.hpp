#pragma once

#include <horo/framework/config/options.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/graph/edge_list.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// What the edges of a file mean.
struct GraphKind {
  /// Whether they point from child to parent.
  bool is_hierarchy = false;
  /// Whether each node is paired with all of its ancestors, and not just with those that are listed.
  bool closed = false;
  bool directed = false;
  /// Whether the file lists them the other way round.
  bool reversed = false;
};

/// Named nodes, and the pairs of them that are related.
struct Graph {
  GraphKind kind;
  NodeNames names;
  /// Both ways round, unless the graph is directed.
  Adjacency pairs;
  /// In a hierarchy, each node's direct parents. In a network it has no edges.
  Adjacency parents;

  /// Drops repeats and self-loops, with a note in the log. Throws if a hierarchy has a cycle.
  static Graph from(EdgeList list, const GraphKind& kind, const Log& log);

  Index nodes() const { return names.size(); }
  /// Each related pair once.
  std::vector<Edge> links() const;
  /// Those links as `pairs` would hold them.
  Adjacency as_pairs(std::vector<Edge> links) const;
  /// The direct edges, in both directions. Graph distances are measured along these.
  Adjacency neighbours() const;
  /// "1,182 nodes, 6,542 pairs, 1 root, depth 9, 1 component".
  std::string description() const;

  Archive save() const;
  static Graph load(const Archive& archive);
};

/// Edges as an archive stores them, [edges, 2], and back.
Tensor edges_as_tensor(const Adjacency& adjacency);
Adjacency edges_in_tensor(const Tensor& table, Index nodes);

}  // namespace horo
