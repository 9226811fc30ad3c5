#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/embedding/walks/relation_scores.hpp>

namespace horo {
namespace {

// Samples `draws` pairs, or takes all if there are no more than that, and keeps the unlinked ones.
std::vector<Edge> unlinked_pairs(const std::vector<Node>& from, const std::vector<Node>& to,
                                 const Adjacency& known, Index draws) {
  const Index all = std::ssize(from) * std::ssize(to);
  Random random(0, "unlinked pairs");
  std::vector<Edge> pairs;
  for (Index i = 0; i < std::min(all, draws); ++i) {
    const Index index = all <= draws ? i : random.below(all);
    const Edge pair{from[index / std::ssize(to)], to[index % std::ssize(to)]};
    if (pair.from != pair.to && !known.contains(pair)) pairs.push_back(pair);
  }
  return pairs;
}

ItemScores aucs_by(const auto& nearness, const std::vector<RelationPairs>& relations) {
  if (relations.empty()) return {};
  std::size_t all_links = 0;
  for (const RelationPairs& relation : relations) all_links += relation.links.size();
  ItemScores scores;
  std::vector<double> items;
  for (const auto& [name, links, others] : relations) {
    const std::vector<double> of_links = auc_of_each(nearness.distances(links), nearness.distances(others));
    scores.metrics[name + "_auc"] = mean_of(of_links);
    scores.metrics["auc"] += mean_of(of_links);
    const double weight =
        static_cast<double>(all_links) / static_cast<double>(relations.size() * links.size());
    for (const double own : of_links) items.push_back(weight * own);
  }
  scores.metrics["auc"] /= static_cast<double>(relations.size());
  scores.items["auc"] = std::move(items);
  return scores;
}

}  // namespace

std::vector<RelationPairs> pairs_by_relation(const NodeTypes& types, const std::vector<Edge>& links,
                                             const Adjacency& known, RelationDraws draws,
                                             const std::vector<Edge>& non_links) {
  const auto given = types.by_relation(non_links);
  std::vector<RelationPairs> relations;
  for (const auto& [relation, edges] : types.by_relation(links)) {
    std::vector<Edge> others =
        given.contains(relation)
            ? given.at(relation)
            : unlinked_pairs(types.members(relation.first), types.members(relation.second), known,
                             std::min(draws.in_all, draws.for_each_link * std::ssize(edges)));
    if (!others.empty()) relations.push_back({types.name_of(relation), edges, std::move(others)});
  }
  return relations;
}

ItemScores relation_aucs(const PointSet& points, const std::vector<RelationPairs>& relations) {
  return aucs_by(points, relations);
}
ItemScores relation_aucs(const PairScore& score, const std::vector<RelationPairs>& relations) {
  return aucs_by(score, relations);
}

}  // namespace horo
