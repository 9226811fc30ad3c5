#pragma once

#include <horo/framework/metrics/ranking.hpp>
#include <horo/models/fitted_link_model.hpp>
#include <horo/models/links/link_features.hpp>

namespace horo {

/// The log odds that an unlinked pair is a missing link, by logistic regression on its LinkFeatures.
class CombinedScore {
 public:
  /// With fewer validation links than this, the fit is no better than the distance.
  static constexpr Index fewest_links = 20;

  /// Tells `validation` from all pairs that are not `known`, which includes it. The odds are then scaled to a
  /// graph that lacks `missing_links`, counted as `validation` counts them.
  CombinedScore(const LinkFeatures& features, const Adjacency& validation, const Adjacency& known,
                double missing_links, std::uint64_t seed);

  // The features may be those of the same points in a graph with more links.

  std::vector<double> of(const LinkFeatures& features, std::span<const Edge> pairs) const;
  /// For ranking: it has the same order, and scores only whole anchors. The features must outlive the result.
  PairScore as_pair_score(const LinkFeatures& features) const;

 private:
  double logit(const LinkFeatures::Row& row) const;

  LinkFeatures::Row weights_{};
  double bias_ = 0;
};

/// For each anchor, its `count` nearest and its `count` best connected among the allowed nodes.
std::vector<std::vector<Node>> likely_partners(const LinkFeatures& features, std::span<const Node> anchors,
                                               Index count, const FittedLinkModel::Filter& is_allowed);

}  // namespace horo
