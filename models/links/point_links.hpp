#pragma once

#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/links/combined_score.hpp>

namespace horo {

/// The links that the points of a graph predict: by the CombinedScore if the graph has validation links to
/// fit it on, and otherwise by how a distance compares with that of the node's furthest relative.
class PointLinks final : public FittedLinkModel {
 public:
  /// The paths of the features may also take the links `also_known`. `data` must outlive this object.
  PointLinks(PointSet points, const GraphDataset& data, Adjacency held_out, const Adjacency& also_known,
             std::uint64_t seed);

  /// Whether the validation links of `data` are enough for a CombinedScore, and are of the kind that it
  /// needs.
  static bool can_combine(const GraphDataset& data);

  std::vector<double> scores(std::span<const Edge> pairs) const override;
  bool is_calibrated() const override { return combined_.has_value(); }
  std::vector<std::vector<Node>> shortlists(std::span<const Node> anchors, Index count,
                                            const Filter& is_allowed) const override;

  /// The budget of a LinkScorer that gives `combined_map` in a few seconds.
  double affordable_distances() const;
  /// `combined_map`, with its items. It needs `is_calibrated`.
  ItemScores combined_map(const LinkScorer& scorer) const;

 private:
  PointSet points_;
  std::optional<LinkFeatures> features_;
  std::optional<CombinedScore> combined_;
};

}  // namespace horo
