#pragma once

#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// A spanning forest, in order of depth. Roots have `no_node` for a parent.
struct Forest {
  std::vector<Node> order;
  std::vector<Node> parent;
  std::vector<Node> depth;
};

/// Each node keeps its deepest parent.
Forest forest_of_hierarchy(const Adjacency& parents);
Forest forest_of_search(Search search);
/// By breadth-first search from the hub of each component.
Forest forest_of_network(const Adjacency& neighbours);

/// A node's subtree among those of its siblings. The roots are siblings too.
struct SubtreeShare {
  /// Its size, over that of its parent's subtree.
  double fraction;
  /// Its middle, from -1/2 to 1/2, when the siblings' subtrees stand in a row.
  double place;
};

/// One for each node of a forest that has them all.
std::vector<SubtreeShare> subtree_shares(const Forest& forest);

}  // namespace horo
