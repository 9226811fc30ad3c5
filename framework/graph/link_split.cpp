#include <horo/framework/core/weighted_draw.hpp>
#include <horo/framework/graph/link_split.hpp>

namespace horo {

LinkSplit split_links(std::vector<Edge> edges, const Adjacency& kept, Index validation, Index test,
                      Random& random) {
  if (validation + test == 0) return {std::move(edges), {}, {}};
  const Index free = std::ranges::count_if(edges, [&](Edge edge) { return !kept.contains(edge); });
  if (free < validation + test) test = divide_up(test * free, validation + test);
  random.shuffle(edges);
  LinkSplit split;
  for (const Edge& edge : edges) {
    if (kept.contains(edge)) {
      split.train.push_back(edge);
    } else if (std::ssize(split.test) < test) {
      split.test.push_back(edge);
    } else {
      (std::ssize(split.validation) < validation ? split.validation : split.train).push_back(edge);
    }
  }
  return split;
}

Adjacency spanning_forest(Index nodes, std::vector<Edge> preferred, std::vector<Edge> others,
                          Random& random) {
  random.shuffle(others);
  preferred.insert(preferred.end(), others.begin(), others.end());
  std::vector<Index> parent = indices(nodes);
  const auto root_of = [&](Index node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  std::vector<Edge> forest;
  for (const Edge& edge : preferred) {
    const Index from = root_of(edge.from);
    const Index to = root_of(edge.to);
    if (from == to) continue;
    parent[from] = to;
    forest.push_back(edge);
  }
  return {nodes, forest};
}

std::vector<Edge> draw_non_edges(const Adjacency& known, Index count, Random& random) {
  std::vector<double> non_neighbours(known.nodes());
  for (Index node = 0; node < known.nodes(); ++node)
    non_neighbours[node] = static_cast<double>(known.non_neighbours(node));
  if (std::ranges::max(non_neighbours) == 0) return {};
  const WeightedDraw draw(non_neighbours);
  std::vector<Edge> pairs(count);
  for (Edge& pair : pairs) {
    pair.from = static_cast<Node>(draw(random));
    pair.to = known.non_neighbour(pair.from, random.below(known.non_neighbours(pair.from)));
  }
  return pairs;
}

}  // namespace horo
