#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/graph/node_types.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// For each relation, how often one of its `links` is shorter than an unlinked pair of the same two types:
/// its AUC, as TYPE_TYPE_auc. `auc` is the mean over the relations. Unlinked pairs are those of `non_links`
/// where it has any for the relation, and otherwise about `draws` of all that are not `known`.
Metrics relation_aucs(const PointSet& points, const NodeTypes& types, const std::vector<Edge>& links,
                      const Adjacency& known, Index draws, const std::vector<Edge>& non_links = {});

}  // namespace horo
