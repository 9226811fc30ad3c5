#pragma once

#include <optional>

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/graph/edge_list.hpp>

namespace horo {

// Graphs whose edges point from child to parent.

/// The nodes of some cycle, with the first again at the end; empty if there is none.
std::vector<Node> find_cycle(const Adjacency& parents);

/// Throws, naming `source` and the nodes, if there is one.
void require_no_cycle(const Adjacency& parents, const NodeNames& names, const std::string& source);

/// The nodes, each after all of its parents. Those on or below a cycle are left out.
std::vector<Node> top_down(const Adjacency& parents);

/// For each node, the length of the longest path up to a root.
std::vector<Node> depths(const Adjacency& parents);

/// One node's ancestors, in ascending order. Its cost does not grow with the rest of the graph.
std::vector<Node> ancestors_of(const Adjacency& parents, Node node);

/// The nodes that have children and no parent.
std::vector<Node> roots(const Adjacency& parents);

/// The nodes that have a parent and no children, in ascending order.
std::vector<Index> leaves_of(const Adjacency& parents);

/// The nodes that `children` leads to from `root`, in their order, and the edges among them.
EdgeList subgraph_under(const EdgeList& list, const Adjacency& children, Node root);

/// Each takes 4 bytes, and twice that while they are found.
inline constexpr Index most_closure_pairs = 100'000'000;
/// A closure with more pairs than this is not written out. Its direct edges are, and it follows from those.
inline constexpr Index most_written_pairs = 10'000'000;

struct Closure {
  Adjacency ancestors;
  /// The transitive reduction: only the edges that no chain of others implies.
  Adjacency parents;
};

/// Nothing if it has more than `most_pairs` pairs.
std::optional<Closure> transitive_closure(const Adjacency& edges, Index most_pairs);

/// The same up to `most_closure_pairs`. Beyond that it throws, with `where` first and any `remedy` last.
Closure closure_within_limit(const Adjacency& edges, std::string_view where, std::string_view remedy = {});

}  // namespace horo
