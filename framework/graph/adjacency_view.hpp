#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo::kernels {

/// The first index below `count` at which `holds`, which then holds for all later ones; `count` if there is
/// none. Kernels cannot call the standard library's searches.
template <class Predicate>
HORO_HOST_DEVICE Index first_where(Index count, const Predicate& holds) {
  Index low = 0;
  while (count > 0) {
    const Index half = count / 2;
    const bool is_before = !holds(low + half);
    low += is_before ? half + 1 : 0;
    count = is_before ? count - half - 1 : half;
  }
  return low;
}

/// Internal: an Adjacency, where the kernels of a launch can read it.
struct AdjacencyView {
  const Index* starts;
  const Node* targets;
  Index nodes;

  static AdjacencyView of(const Adjacency& graph, Launch& on, const UploadCache* cache = nullptr) {
    return {on.read(graph.starts(), cache), on.read(graph.targets(), cache), graph.nodes()};
  }

  HORO_HOST_DEVICE const Node* operator[](Index node) const { return targets + starts[node]; }
  HORO_HOST_DEVICE Index degree(Index node) const { return starts[node + 1] - starts[node]; }
  HORO_HOST_DEVICE Index non_neighbours(Index node) const { return nodes - 1 - degree(node); }

  HORO_HOST_DEVICE bool contains(Node from, Node to) const {
    const Node* known = (*this)[from];
    const Index found = first_where(degree(from), [&](Index i) { return known[i] >= to; });
    return found < degree(from) && known[found] == to;
  }

  HORO_HOST_DEVICE Node non_neighbour(Node node, Index index) const {
    // There are known[i] - i non-neighbours below known[i], counting `node` itself.
    const auto not_known = [&, known = (*this)[node]](Index rank) {
      return static_cast<Node>(rank +
                               first_where(degree(node), [&](Index i) { return known[i] - i > rank; }));
    };
    const Node found = not_known(index);
    return found < node ? found : not_known(index + 1);
  }

  HORO_HOST_DEVICE Node any_neighbour(Node node, Random& random) const {
    return (*this)[node][random.below(degree(node))];
  }
  HORO_HOST_DEVICE Node any_non_neighbour(Node node, Random& random) const {
    return non_neighbour(node, random.below(non_neighbours(node)));
  }
};

}  // namespace horo::kernels
