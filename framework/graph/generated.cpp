#include <cmath>

#include <horo/framework/graph/generated.hpp>

namespace horo {

std::vector<Option> generated_graph_options() {
  return {
      {"shape", type::choice({"tree", "grid"}), "tree",
       "A tree is as hyperbolic as a graph can be, and a grid is flat."},
      {"nodes", type::integer(4, 100'000'000), "1000", "How many nodes. A grid fills its rows in turn."},
      {"branching", type::integer(1), "3", "The children of each inner node of a tree."},
  };
}

EdgeList generate_graph(const Options& options) {
  const auto nodes = static_cast<Node>(options.integer("nodes"));
  const auto branching = static_cast<Node>(options.integer("branching"));
  const auto side = static_cast<Node>(std::ceil(std::sqrt(nodes)));
  const bool is_tree = options.text("shape") == "tree";
  EdgeList list{"the generated graph", {}, {}, {}};
  for (Node node = 0; node < nodes; ++node) {
    list.names.add(std::to_string(node));
    if (is_tree && node > 0) list.edges.push_back({node, (node - 1) / branching});
    if (!is_tree && node % side > 0) list.edges.push_back({node, node - 1});
    if (!is_tree && node >= side) list.edges.push_back({node, node - side});
  }
  return list;
}

}  // namespace horo
