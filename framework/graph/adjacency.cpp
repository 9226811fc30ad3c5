#include <ranges>

#include <horo/framework/graph/adjacency_view.hpp>

namespace horo {

Adjacency::Adjacency(Index nodes, std::span<const Edge> edges) : starts_(nodes + 1), targets_(edges.size()) {
  for (const Edge& edge : edges) ++starts_[edge.from + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<Index> ends(starts_);
  for (const Edge& edge : edges) targets_[ends[edge.from]++] = edge.to;
  Index kept = 0;
  for (Index node = 0; node < nodes; ++node) {
    const auto first = targets_.begin() + starts_[node];
    std::sort(first, targets_.begin() + ends[node]);
    const auto last = std::unique(first, targets_.begin() + ends[node]);
    starts_[node] = kept;
    for (auto target = first; target != last; ++target) targets_[kept++] = *target;
  }
  starts_.back() = kept;
  targets_.resize(kept);
}

Adjacency Adjacency::from_csr(std::vector<Index> starts, std::vector<Node> targets) {
  Adjacency graph;
  graph.starts_ = std::move(starts);
  graph.targets_ = std::move(targets);
  return graph;
}

Adjacency Adjacency::undirected(Index nodes, std::vector<Edge> edges) {
  for (Index i = std::ssize(edges) - 1; i >= 0; --i) edges.push_back({edges[i].to, edges[i].from});
  return {nodes, edges};
}

std::vector<Edge> Adjacency::edges() const {
  std::vector<Edge> all;
  all.reserve(targets_.size());
  for (Node from = 0; from < nodes(); ++from) {
    for (const Node to : (*this)[from]) all.push_back({from, to});
  }
  return all;
}

Edge Adjacency::edge(Index index) const {
  return {static_cast<Node>(std::ranges::upper_bound(starts_, index) - starts_.begin() - 1), targets_[index]};
}

std::vector<double> Adjacency::in_degrees() const {
  std::vector<double> degrees(nodes());
  for (const Node target : targets_) ++degrees[target];
  return degrees;
}

Adjacency Adjacency::reversed() const {
  std::vector<Edge> all = edges();
  for (Edge& edge : all) std::swap(edge.from, edge.to);
  return {nodes(), all};
}

Adjacency Adjacency::with(const Adjacency& other) const {
  Adjacency both;
  both.targets_.reserve(size() + other.size());
  for (Index node = 0; node < std::max(nodes(), other.nodes()); ++node) {
    const auto targets_in = [node](const Adjacency& graph) {
      return node < graph.nodes() ? graph[node] : std::span<const Node>();
    };
    std::ranges::set_union(targets_in(*this), targets_in(other), std::back_inserter(both.targets_));
    both.starts_.push_back(both.size());
  }
  return both;
}

Node Adjacency::non_neighbour(Node node, Index index) const {
  return kernels::AdjacencyView{starts_.data(), targets_.data(), nodes()}.non_neighbour(node, index);
}

void Search::spread(const Adjacency& graph, std::span<const Node> starts) {
  std::size_t next = order.size();
  for (const Node start : starts) {
    if (hops[start] >= 0) continue;
    hops[start] = 0;
    order.push_back(start);
  }
  for (; next < order.size(); ++next) {
    const Node from = order[next];
    for (const Node to : graph[from]) {
      if (hops[to] >= 0) continue;
      hops[to] = hops[from] + 1;
      previous[to] = from;
      order.push_back(to);
    }
  }
}

std::vector<std::vector<Node>> components(const Adjacency& graph) {
  std::vector<std::vector<Node>> found;
  Search search(graph.nodes());
  for (Node node = 0; node < graph.nodes(); ++node) {
    const Index before = std::ssize(search.order);
    search.spread(graph, {&node, 1});
    if (std::ssize(search.order) > before)
      found.emplace_back(search.order.begin() + before, search.order.end());
  }
  std::ranges::stable_sort(found, std::greater{}, &std::vector<Node>::size);
  return found;
}

}  // namespace horo
