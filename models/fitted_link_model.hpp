#pragma once

#include <functional>
#include <optional>

#include <horo/framework/graph/named_graph.hpp>

namespace horo {

/// What a trained model believes about pairs of its graph's nodes. In a hierarchy a pair is a node and a
/// possible parent. It refers to its model, which must outlive it.
class FittedLinkModel {
 public:
  /// `held_out` has the pairs of the user's file that `graph` lacks.
  FittedLinkModel(const Graph& graph, Adjacency held_out) : graph_(graph), held_out_(std::move(held_out)) {}
  virtual ~FittedLinkModel() = default;

  const Graph& graph() const { return graph_; }
  const Adjacency& held_out() const { return held_out_; }

  /// Higher for likelier pairs. From 0 up, the model holds that the pair is related. It is quickest if each
  /// node's pairs come together.
  virtual std::vector<double> scores(std::span<const Edge> pairs) const = 0;
  /// Whether the scores are log odds.
  virtual bool is_calibrated() const = 0;
  /// Whether the scores of pairs that start at this node can be trusted.
  virtual bool is_fit_for(Node /*node*/) const { return true; }

  using Filter = std::function<bool(Node anchor, Node other)>;
  /// For each anchor, some nodes that pass the filter, among which its `count` best are likely to be.
  virtual std::vector<std::vector<Node>> shortlists(std::span<const Node> anchors, Index count,
                                                    const Filter& is_allowed) const = 0;

 private:
  const Graph& graph_;
  Adjacency held_out_;
};

}  // namespace horo
