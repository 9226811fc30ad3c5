#pragma once

#include <horo/framework/data/graphs/attributed_graph.hpp>
#include <horo/models/baseline.hpp>
#include <horo/models/taxonomy/similar_nodes.hpp>

namespace horo {

/// For each new thing, its proposed parents, best first.
using Proposals = std::vector<std::vector<ScoredNode>>;

/// Proposals past this many do not count.
inline constexpr Index scored_proposals = 50;

/// `hits_at_1`, `hits_at_5` and `mrr`, of each thing's best-placed true parent, and `wu_palmer`, the
/// similarity in `hierarchy` of its first proposal with the nearest true parent (Wu and Palmer 1994). All
/// have items.
ItemScores proposal_scores(const Proposals& proposals, const std::vector<std::vector<Node>>& true_parents,
                           const Adjacency& hierarchy);

/// The targets of each of `nodes`.
std::vector<std::vector<Node>> lists_in(const Adjacency& edges, std::span<const Index> nodes);

/// The most similar node by cosine, and a vote of the similar nodes for themselves and their parents. They
/// are scored on the held-out leaves `nodes`, whose edges are `truth`.
std::vector<Baseline> taxonomy_baselines(const AttributedGraph& data, std::span<const Index> nodes,
                                         const Adjacency& truth);

}  // namespace horo
