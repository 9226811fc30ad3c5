#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/graph/node_types.hpp>
#include <horo/framework/metrics/ranking.hpp>

namespace horo {

/// The links of one relation, and unlinked pairs of the same two types.
struct RelationPairs {
  std::string name;
  std::vector<Edge> links;
  std::vector<Edge> others;
};

/// How many pairs of a relation are drawn: the lesser of these.
struct RelationDraws {
  Index in_all;
  /// With very many relations, this keeps the work in proportion to the links.
  Index for_each_link = 500;
};

/// The unlinked pairs come from `non_links` if it has any for the relation. Otherwise they are those of the
/// draws that are not `known`.
std::vector<RelationPairs> pairs_by_relation(const NodeTypes& types, const std::vector<Edge>& links,
                                             const Adjacency& known, RelationDraws draws,
                                             const std::vector<Edge>& non_links = {});

/// Each relation's AUC, as TYPE_TYPE_auc: how often one of its links is shorter than an unlinked pair. `auc`
/// is the mean over the relations, and its items are the links, weighted so that each relation counts alike.
ItemScores relation_aucs(const PointSet& points, const std::vector<RelationPairs>& relations);
ItemScores relation_aucs(const PairScore& score, const std::vector<RelationPairs>& relations);

}  // namespace horo
