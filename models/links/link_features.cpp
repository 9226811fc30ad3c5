#include <algorithm>
#include <cmath>

#include <horo/models/links/link_features.hpp>

namespace horo {

namespace {

// ln(1 + x / floor). Most pairs have no short path, and skip the logarithm.
double log_above(double x, double floor) { return x > 0 ? std::log1p(x / floor) : 0; }

}  // namespace

LinkFeatures::LinkFeatures(const PointSet& points, const Adjacency& links, bool directed,
                           const std::function<double(Edge)>& weight_of)
    : points_(points),
      neighbours_(Adjacency::undirected(links.nodes(), links.edges())),
      weights_(neighbours_.size(), 1),
      is_forward_(neighbours_.size()),
      arcs_(directed ? links : Adjacency(links.nodes(), {})),
      facts_(links.nodes()) {
  const std::vector<Edge> edges = neighbours_.edges();
  const std::vector<double> lengths = points.distances(edges);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Edge edge = edges[i];
    is_forward_[i] = arcs_.contains(edge);
    if (weight_of) weights_[i] = weight_of(links.contains(edge) ? edge : Edge{edge.to, edge.from});
    facts_[edge.from].strength += weights_[i];
    facts_[edge.from].mean_link_length += lengths[i] / static_cast<double>(neighbours_.degree(edge.from));
  }
  const Adjacency incoming = arcs_.reversed();
  for (Node node = 0; node < links.nodes(); ++node) {
    facts_[node].log_out_degree = std::log1p(arcs_.degree(node));
    facts_[node].log_in_degree = std::log1p(incoming.degree(node));
    facts_[node].radius = points.radius(node);
  }
}

double LinkFeatures::cost_of_anchor() const {
  return static_cast<double>(100 * neighbours_.nodes() + 5 * neighbours_.size());
}

void LinkFeatures::Paths::start_from(Node anchor) {
  if (anchor == anchor_) return;
  for (const Node node : reached_) two_steps_[node] = {};
  reached_.clear();
  anchor_ = anchor;
  const std::span starts = of_.neighbours_.starts();
  const std::span targets = of_.neighbours_.targets();
  for (Index first = starts[anchor]; first < starts[anchor + 1]; ++first) {
    const Node via = targets[first];
    const double share = 1 / static_cast<double>(of_.neighbours_.degree(via));
    const double weighted_share = of_.weights_[first] / of_.facts_[via].strength;
    for (Index second = starts[via]; second < starts[via + 1]; ++second) {
      if (targets[second] == anchor) continue;
      Shared& shared = two_steps_[targets[second]];
      if (shared.count++ == 0) reached_.push_back(targets[second]);
      shared.allocation += share;
      shared.weighted_allocation += weighted_share * of_.weights_[second];
      shared.directed_count += of_.is_forward_[first] && of_.is_forward_[second] ? 1 : 0;
    }
  }
}

double LinkFeatures::Paths::three_step_allocation(Node other, bool is_linked) const {
  const double through_other = is_linked ? 1 / static_cast<double>(of_.neighbours_.degree(other)) : 0;
  double total = 0;
  for (const Node via : of_.neighbours_[other]) {
    if (const double allocation = two_steps_[via].allocation; allocation > through_other)
      total += (allocation - through_other) / static_cast<double>(of_.neighbours_.degree(via));
  }
  return total;
}

LinkFeatures::Row LinkFeatures::Paths::describe(Node other) const {
  constexpr double least_allocation = 0.002;
  const bool is_linked = of_.neighbours_.contains({anchor_, other});
  const auto degree_of = [&](Node node) {
    return static_cast<double>(std::max<Index>(1, of_.neighbours_.degree(node) - (is_linked ? 1 : 0)));
  };
  const double low_degree = std::min(degree_of(anchor_), degree_of(other));
  const double high_degree = std::max(degree_of(anchor_), degree_of(other));
  const NodeFacts& start = of_.facts_[anchor_];
  const NodeFacts& end = of_.facts_[other];
  const Shared& shared = two_steps_[other];
  const double three_steps = three_step_allocation(other, is_linked);
  const double distance = of_.points_.distance(anchor_, other);
  const double shares_any = shared.count > 0 ? 1 : 0;
  return {distance,
          distance * shares_any,
          distance * std::sqrt(shared.allocation),
          start.mean_link_length + end.mean_link_length,
          start.radius + end.radius,
          std::log(low_degree),
          std::log(high_degree),
          shares_any,
          log_above(shared.count, 1),
          shared.count / (low_degree + high_degree - shared.count),
          shared.count / low_degree,
          std::sqrt(shared.allocation),
          log_above(shared.allocation, least_allocation),
          log_above(shared.weighted_allocation, least_allocation),
          std::sqrt(three_steps),
          log_above(three_steps, least_allocation),
          of_.arcs_.contains({other, anchor_}) ? 1.0 : 0.0,
          log_above(shared.directed_count, 1),
          start.log_out_degree,
          end.log_in_degree};
}

std::vector<Node> LinkFeatures::Paths::best_connected(Index most,
                                                      const std::function<bool(Node)>& is_allowed) const {
  std::vector<Node> nodes;
  std::ranges::copy_if(reached_, std::back_inserter(nodes), is_allowed);
  const auto last = nodes.begin() + std::min(most, std::ssize(nodes));
  std::ranges::partial_sort(nodes, last, {},
                            [&](Node node) { return std::pair(-two_steps_[node].allocation, node); });
  nodes.erase(last, nodes.end());
  return nodes;
}

}  // namespace horo
