#include <algorithm>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/models/links/point_links.hpp>

namespace horo {

namespace {

// The probabilities are for a file that lacks this many links for each that it has.
constexpr double missing_fraction = 0.1;

// A link that was not trained on has the mean weight.
std::function<double(Edge)> weights_in(const GraphDataset& data) {
  if (data.weights.empty()) return nullptr;
  return [&data, unit = mean_of(data.weights)](Edge link) {
    const Adjacency& pairs = data.graph.pairs;
    if (!pairs.contains(link)) return 1.0;
    return data.weights[std::ranges::lower_bound(pairs[link.from], link.to) - pairs[link.from].begin() +
                        pairs.starts()[link.from]] /
           unit;
  };
}

}  // namespace

bool PointLinks::can_combine(const GraphDataset& data) {
  const GraphKind& kind = data.graph.kind;
  return (!kind.is_hierarchy || data.holds_out_edges) &&
         data.validation.size() >= (kind.directed ? 1 : 2) * CombinedScore::fewest_links;
}

PointLinks::PointLinks(PointSet points, const GraphDataset& data, Adjacency held_out,
                       const Adjacency& also_known, std::uint64_t seed)
    : FittedLinkModel(data.graph, std::move(held_out)), points_(std::move(points)) {
  if (!can_combine(data)) return;
  const Graph& graph = data.graph;
  const Adjacency links = graph.kind.is_hierarchy ? graph.as_pairs(graph.parents.edges()) : graph.pairs;
  features_.emplace(points_, links, graph.kind.directed, weights_in(data));
  combined_.emplace(*features_, data.validation, HeldOutLinks(data).known_in_validation,
                    missing_fraction * static_cast<double>(links.size()), seed);
  if (also_known.size() > 0)
    features_.emplace(points_, links.with(also_known), graph.kind.directed, weights_in(data));
}

std::vector<double> PointLinks::scores(std::span<const Edge> pairs) const {
  if (combined_) return combined_->of(*features_, pairs);
  std::vector<double> all = points_.distances(pairs);
  double furthest = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Node anchor = pairs[i].from;
    if (i == 0 || anchor != pairs[i - 1].from) {
      const std::span relatives = graph().pairs[anchor];
      furthest = points_.distance(anchor, relatives.empty() ? anchor : relatives.front());
      for (const Node relative : relatives) furthest = std::max(furthest, points_.distance(anchor, relative));
    }
    all[i] = furthest - all[i];
  }
  return all;
}

std::vector<std::vector<Node>> PointLinks::shortlists(std::span<const Node> anchors, Index count,
                                                      const Filter& is_allowed) const {
  constexpr Index extra = 20;
  return features_ ? likely_partners(*features_, anchors, count + extra, is_allowed)
                   : nearest_points(points_, points_, anchors, count, is_allowed);
}

double PointLinks::affordable_distances() const {
  return final_distances * static_cast<double>(points_.size()) / features_.value().cost_of_anchor();
}

ItemScores PointLinks::combined_map(const LinkScorer& scorer) const {
  ItemScores ranks = scorer.ranks(combined_.value().as_pair_score(features_.value()));
  ItemScores scores;
  if (!ranks.items.empty()) scores.add_mean("combined_map", std::move(ranks.items.at("map")));
  return scores;
}

}  // namespace horo
