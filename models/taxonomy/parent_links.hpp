#pragma once

#include <horo/models/fitted_link_model.hpp>
#include <horo/models/taxonomy/proposal_scores.hpp>

namespace horo {

/// Scores a node's possible parents as if it were new. A score is the log odds of being the one that it would
/// be filed under.
class ParentLinks final : public FittedLinkModel {
 public:
  /// Gives the proposals for some nodes, with their probabilities. Each node's row of `also` is among them.
  using Propose =
      std::function<Proposals(std::span<const Index> nodes, const std::vector<std::vector<Node>>& also)>;

  ParentLinks(const Graph& graph, Adjacency held_out, Propose propose);

  std::vector<double> scores(std::span<const Edge> pairs) const override;
  bool is_calibrated() const override { return true; }
  /// It has learned from leaves alone.
  bool is_fit_for(Node node) const override { return children_.degree(node) == 0; }
  std::vector<std::vector<Node>> shortlists(std::span<const Node> anchors, Index count,
                                            const Filter& is_allowed) const override;

 private:
  Propose propose_;
  Adjacency children_;
};

}  // namespace horo
