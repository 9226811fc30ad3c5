#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/taxonomy/proposal_scores.hpp>

namespace horo {

namespace {

// A root has the depth 1. Nodes without a common ancestor have the similarity 0.
double wu_palmer(Node a, Node b, const Adjacency& parents, const std::vector<Node>& depth) {
  const auto lineage = [&](Node node) {
    std::vector<Node> nodes = ancestors_of(parents, node);
    nodes.insert(std::ranges::lower_bound(nodes, node), node);
    return nodes;
  };
  std::vector<Node> common;
  std::ranges::set_intersection(lineage(a), lineage(b), std::back_inserter(common));
  Node deepest = 0;
  for (const Node node : common) deepest = std::max(deepest, depth[node] + 1);
  return 2.0 * deepest / (depth[a] + depth[b] + 2);
}

// A node that has children is a likelier parent than a leaf, so its vote for itself counts for more.
Proposals by_vote(const Proposals& similar, const Adjacency& parents, double sharpness) {
  const Adjacency children = parents.reversed();
  Proposals all;
  for (const std::vector<ScoredNode>& voting_nodes : similar) {
    std::map<Node, double> votes;
    for (const auto& [node, cosine] : voting_nodes) {
      const double vote = std::exp(sharpness * (cosine - 1));
      votes[node] += (children.degree(node) > 0 ? 2 : 0.3) * vote;
      for (const Node parent : parents[node]) votes[parent] += vote;
    }
    std::vector<ScoredNode> nodes;
    nodes.reserve(votes.size());
    for (const auto& [node, total] : votes) nodes.push_back({node, total});
    all.push_back(best_of(std::move(nodes), scored_proposals));
  }
  return all;
}

}  // namespace

ItemScores proposal_scores(const Proposals& proposals, const std::vector<std::vector<Node>>& true_parents,
                           const Adjacency& hierarchy) {
  const std::vector<Node> depth = depths(hierarchy);
  std::map<std::string, std::vector<double>> items;
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    const std::span list =
        std::span(proposals[i]).first(std::min(scored_proposals, std::ssize(proposals[i])));
    const auto hit = std::ranges::find_first_of(list, true_parents[i], {}, &ScoredNode::node);
    const double rank = hit == list.end() ? INFINITY : static_cast<double>(hit - list.begin() + 1);
    double similarity = 0;
    for (const Node parent : true_parents[i])
      similarity =
          list.empty() ? 0 : std::max(similarity, wu_palmer(list.front().node, parent, hierarchy, depth));
    items["hits_at_1"].push_back(rank <= 1 ? 1 : 0);
    items["hits_at_5"].push_back(rank <= 5 ? 1 : 0);
    items["mrr"].push_back(1 / rank);
    items["wu_palmer"].push_back(similarity);
  }
  ItemScores scores;
  for (auto& [name, values] : items) scores.add_mean(name, std::move(values));
  return scores;
}

std::vector<std::vector<Node>> lists_in(const Adjacency& edges, std::span<const Index> nodes) {
  std::vector<std::vector<Node>> lists;
  lists.reserve(nodes.size());
  for (const Index node : nodes) lists.emplace_back(edges[node].begin(), edges[node].end());
  return lists;
}

std::vector<Baseline> taxonomy_baselines(const AttributedGraph& data, std::span<const Index> nodes,
                                         const Adjacency& truth) {
  constexpr Index voting_nodes = 200;
  constexpr Index most_to_tune_on = 1000;
  const Adjacency& parents = data.graph.parents;
  const Tensor vectors = unit_rows(data.features).to(Device::cpu);
  const auto similar_to = [&](std::span<const Index> rows) {
    return most_similar(gather_rows(vectors, rows), vectors, data.labelled.train, voting_nodes, rows);
  };

  const std::vector<Index> tuning = Random(0, "vote").subset_of(data.labelled.validation, most_to_tune_on);
  double sharpness = 15;
  if (!tuning.empty()) {
    const Proposals similar = similar_to(tuning);
    sharpness = std::ranges::max({15.0, 5.0, 10.0, 25.0, 50.0, 150.0}, {}, [&](double tried) {
      return proposal_scores(by_vote(similar, parents, tried), lists_in(data.validation, tuning), parents)
          .metrics.at("mrr");
    });
  }
  const Proposals similar = similar_to(nodes);
  return {{"cosine", "the most similar nodes, by the cosine of their features",
           proposal_scores(similar, lists_in(truth, nodes), parents)},
          {"vote",
           fmt::format("similar nodes vote for themselves and their parents, by exp({}·cosine)", sharpness),
           proposal_scores(by_vote(similar, parents, sharpness), lists_in(truth, nodes), parents)}};
}

}  // namespace horo
