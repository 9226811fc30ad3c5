#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/graph/node_types.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// Each relation's AUC, as TYPE_TYPE_auc: how often one of its `links` is shorter than an unlinked pair of
/// the same two types. `auc` is the mean over the relations. The unlinked pairs come from `non_links` if it
/// has any for the relation; otherwise about `draws` are sampled from the pairs that are not `known`.
Metrics relation_aucs(const PointSet& points, const NodeTypes& types, const std::vector<Edge>& links,
                      const Adjacency& known, Index draws, const std::vector<Edge>& non_links = {});

}  // namespace horo
