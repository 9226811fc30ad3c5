#include <algorithm>
#include <cmath>

#include <horo/models/taxonomy/parent_evidence.hpp>
#include <horo/models/taxonomy/parent_links.hpp>

namespace horo {

ParentLinks::ParentLinks(const Graph& graph, Adjacency held_out, Propose propose)
    : FittedLinkModel(graph, std::move(held_out)),
      propose_(std::move(propose)),
      children_(graph.parents.with(this->held_out()).reversed()) {}

std::vector<double> ParentLinks::scores(std::span<const Edge> pairs) const {
  // The other slots keep the best rivals, against which the probabilities are taken.
  constexpr Index most_together = ParentEvidence::slots / 4;
  std::vector<Index> nodes;
  std::vector<std::vector<Node>> asked;
  for (const Edge pair : pairs) {
    if (nodes.empty() || nodes.back() != pair.from || std::ssize(asked.back()) == most_together) {
      nodes.push_back(pair.from);
      asked.emplace_back();
    }
    asked.back().push_back(pair.to);
  }
  const Proposals proposals = propose_(nodes, asked);
  std::vector<double> all;
  all.reserve(pairs.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Node parent : asked[i]) {
      const double probability =
          std::clamp(std::ranges::find(proposals[i], parent, &ScoredNode::node)->score, 1e-30, 1 - 1e-9);
      all.push_back(std::log(probability / (1 - probability)));
    }
  }
  return all;
}

std::vector<std::vector<Node>> ParentLinks::shortlists(std::span<const Node> anchors, Index count,
                                                       const Filter& is_allowed) const {
  const Proposals proposals = propose_(std::vector<Index>(anchors.begin(), anchors.end()), {});
  std::vector<std::vector<Node>> lists(anchors.size());
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    for (const ScoredNode& each : proposals[i]) {
      if (std::ssize(lists[i]) < count && is_allowed(anchors[i], each.node)) lists[i].push_back(each.node);
    }
  }
  return lists;
}

}  // namespace horo
