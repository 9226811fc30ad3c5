#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include <horo/framework/graph/length_graph.hpp>

namespace horo {
namespace {

using Frontier = std::priority_queue<LengthGraph::Reach, std::vector<LengthGraph::Reach>, std::greater<>>;

}  // namespace

LengthGraph::LengthGraph(Index nodes, std::span<const Edge> edges, std::span<const double> lengths)
    : starts_(nodes + 1) {
  std::vector<std::pair<Edge, double>> sorted;
  sorted.reserve(edges.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [low, high] = std::minmax(edges[i].from, edges[i].to);
    if (low != high) sorted.emplace_back(Edge{low, high}, lengths[i]);
  }
  std::ranges::sort(sorted);
  sorted.erase(std::ranges::unique(sorted, {}, &std::pair<Edge, double>::first).begin(), sorted.end());
  for (const auto& [edge, length] : sorted) {
    ++starts_[edge.from];
    ++starts_[edge.to];
    has_equal_lengths_ = has_equal_lengths_ && length == sorted.front().second;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  steps_.resize(2 * sorted.size());
  for (const auto& [edge, length] : sorted) {
    steps_[--starts_[edge.from]] = {length, edge.to};
    steps_[--starts_[edge.to]] = {length, edge.from};
  }
  for (Index node = 0; node < nodes; ++node)
    std::sort(steps_.begin() + starts_[node], steps_.begin() + starts_[node + 1]);
}

std::pair<std::vector<Edge>, std::vector<double>> LengthGraph::edges() const {
  std::pair<std::vector<Edge>, std::vector<double>> all;
  for (Node from = 0; from < nodes(); ++from) {
    for (const auto& [length, to] : (*this)[from]) {
      if (to < from) continue;
      all.first.push_back({from, to});
      all.second.push_back(length);
    }
  }
  return all;
}

// Dijkstra's algorithm. With equal lengths the nodes are found in order, and need no heap.
LengthGraph::Paths LengthGraph::paths_from(Node source) const {
  Paths paths{std::vector<double>(nodes(), INFINITY), std::vector(nodes(), no_node), {source}};
  paths.lengths[source] = 0;
  Frontier frontier;
  for (std::size_t done = 0; done < paths.order.size(); ++done) {
    const Node from = paths.order[done];
    const double so_far = paths.lengths[from];
    for (const auto& [length, to] : (*this)[from]) {
      if (so_far + length >= paths.lengths[to]) continue;
      paths.lengths[to] = so_far + length;
      paths.previous[to] = from;
      has_equal_lengths_ ? paths.order.push_back(to) : frontier.push({so_far + length, to});
    }
    while (!frontier.empty() && frontier.top().length > paths.lengths[frontier.top().node]) frontier.pop();
    if (frontier.empty()) continue;
    paths.order.push_back(frontier.top().node);
    frontier.pop();
  }
  return paths;
}

// The paths to the `count` nearest nodes use only the count + 1 shortest edges of any node.
std::vector<LengthGraph::Reach> LengthGraph::nearest(Node source, Index count) const {
  std::vector<Reach> found;
  Frontier frontier;
  for (frontier.push({0, source}); !frontier.empty() && std::ssize(found) <= count;) {
    const Reach next = frontier.top();
    frontier.pop();
    if (std::ranges::count(found, next.node, &Reach::node) > 0) continue;
    found.push_back(next);
    const std::span<const Reach> steps = (*this)[next.node];
    for (const auto& [length, to] : steps.first(std::min(count + 1, std::ssize(steps))))
      frontier.push({next.length + length, to});
  }
  return {found.begin() + 1, found.end()};
}

}  // namespace horo
