#include <algorithm>

#include <horo/framework/graph/forest.hpp>
#include <horo/framework/graph/hierarchy.hpp>

namespace horo {

Forest forest_of_hierarchy(const Adjacency& parents) {
  Forest forest{top_down(parents), std::vector<Node>(parents.nodes(), no_node), depths(parents)};
  for (Node node = 0; node < parents.nodes(); ++node) {
    if (parents.degree(node) > 0)
      forest.parent[node] =
          std::ranges::max(parents[node], {}, [&](Node parent) { return forest.depth[parent]; });
  }
  std::ranges::stable_sort(forest.order, {}, [&](Node node) { return forest.depth[node]; });
  return forest;
}

Forest forest_of_search(Search search) {
  Forest forest{std::move(search.order), std::move(search.previous), std::move(search.hops)};
  std::ranges::stable_sort(forest.order, {}, [&](Node node) { return forest.depth[node]; });
  return forest;
}

Forest forest_of_network(const Adjacency& neighbours) {
  Search search(neighbours.nodes());
  for (const std::vector<Node>& component : components(neighbours)) {
    const Node hub = std::ranges::max(component, {}, [&](Node node) { return neighbours.degree(node); });
    search.spread(neighbours, {&hub, 1});
  }
  return forest_of_search(std::move(search));
}

std::vector<SubtreeShare> subtree_shares(const Forest& forest) {
  const Index nodes = std::ssize(forest.parent);
  // The last index stands for the parent of the roots.
  const auto parent_index = [&](Node node) {
    return forest.parent[node] == no_node ? nodes : forest.parent[node];
  };
  std::vector<double> size(nodes + 1, 1);
  size.back() = 0;
  for (Index i = nodes - 1; i >= 0; --i) size[parent_index(forest.order[i])] += size[forest.order[i]];

  std::vector<double> used(nodes + 1);
  std::vector<SubtreeShare> shares(nodes);
  for (const Node node : forest.order) {
    const Index parent = parent_index(node);
    const double siblings = size[parent] - (parent == nodes ? 0 : 1);
    shares[node] = {size[node] / size[parent], (used[parent] + size[node] / 2) / siblings - 0.5};
    used[parent] += size[node];
  }
  return shares;
}

}  // namespace horo
