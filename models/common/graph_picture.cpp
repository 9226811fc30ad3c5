#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include <horo/framework/graph/hierarchy.hpp>
#include <horo/models/common/graph_picture.hpp>

namespace horo {
namespace {

// A hierarchy cut down to a forest, in which each node keeps its first parent.
class DrawnForest {
 public:
  explicit DrawnForest(const Graph& graph)
      : graph_(graph), order_(top_down(graph.parents)), sizes_(graph.nodes(), 1) {
    for (const Node node : order_ | std::views::reverse) {
      if (parent(node) != no_node) sizes_[parent(node)] += sizes_[node];
    }
  }

  const std::vector<double>& sizes() const { return sizes_; }

  // Labels each node with its branch: one of the largest subtrees with at most a third of the nodes.
  std::vector<std::string> branches(const std::vector<std::string>& names) const {
    constexpr std::size_t most_branches = 9;
    const auto is_small = [&](Node node) { return 3 * sizes_[node] <= static_cast<double>(graph_.nodes()); };
    std::vector<Node> tops;
    std::ranges::copy_if(order_, std::back_inserter(tops), [&](Node node) {
      return sizes_[node] > 1 && is_small(node) && (parent(node) == no_node || !is_small(parent(node)));
    });
    std::ranges::stable_sort(tops, std::greater(), [&](Node node) { return sizes_[node]; });
    std::vector<std::string> labels(graph_.nodes());
    for (const Node top : tops | std::views::take(most_branches)) labels[top] = names[top];
    for (const Node node : order_) {
      if (labels[node].empty() && parent(node) != no_node) labels[node] = labels[parent(node)];
    }
    return labels;
  }

 private:
  Node parent(Node node) const {
    return graph_.parents.degree(node) > 0 ? graph_.parents[node].front() : no_node;
  }

  const Graph& graph_;
  std::vector<Node> order_;
  std::vector<double> sizes_;
};

}  // namespace

Picture graph_picture(const GraphDataset& data, const Embedding& embedding) {
  const Graph& graph = data.graph;
  Scatter scatter{embedding, data.labels};
  const std::vector<std::string> display_names = graph.names.display_names();
  for (Node node = 0; node < std::ssize(display_names); ++node) {
    const bool is_unique = graph.names.find_by_either_name(display_names[node]) == node;
    scatter.points.names[node] =
        is_unique ? display_names[node] : fmt::format("{} ({})", display_names[node], graph.names[node]);
  }
  scatter.may_move = true;
  std::string caption = "Lines are the training links.";
  if (graph.kind.is_hierarchy) {
    const DrawnForest forest(graph);
    scatter.edges = graph.parents.edges();
    scatter.prominence = forest.sizes();
    if (data.labels.empty()) scatter.labels = forest.branches(scatter.points.names);
    caption = fmt::format("Lines join children to parents{}.",
                          data.labels.empty() ? ", and colours mark the largest branches" : "");
  } else {
    scatter.edges = graph.links();
    for (Index node = 0; node < graph.nodes(); ++node)
      scatter.prominence.push_back(static_cast<double>(graph.pairs.degree(node)));
  }
  return {"embedding", "Embedding", caption, std::move(scatter)};
}

}  // namespace horo
