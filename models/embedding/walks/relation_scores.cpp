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

}  // namespace

Metrics relation_aucs(const PointSet& points, const NodeTypes& types, const std::vector<Edge>& links,
                      const Adjacency& known, Index draws, const std::vector<Edge>& non_links) {
  // With very many relations, each gets fewer draws, so that the work stays in proportion to the links.
  constexpr Index most_draws_per_link = 500;
  const auto given = types.by_relation(non_links);
  Metrics metrics;
  std::vector<double> scores;
  for (const auto& [relation, edges] : types.by_relation(links)) {
    const std::vector<Edge> others =
        given.contains(relation)
            ? given.at(relation)
            : unlinked_pairs(types.members(relation.first), types.members(relation.second), known,
                             std::min(draws, most_draws_per_link * std::ssize(edges)));
    if (others.empty()) continue;
    scores.push_back(auc(points.distances(edges), points.distances(others)));
    metrics[types.name_of(relation) + "_auc"] = scores.back();
  }
  if (!scores.empty()) metrics["auc"] = mean_of(scores);
  return metrics;
}

}  // namespace horo
