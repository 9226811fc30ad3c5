#pragma once

#include <memory>

#include <horo/models/fitted_link_model.hpp>

namespace horo {

/// What the file and the model say of one pair.
struct LinkAnswer {
  /// The file lists the pair, or in a hierarchy a chain of its edges implies it. If neither, the model
  /// guesses that it holds, or does not.
  enum class Status : std::uint8_t { listed, implied, guessed, not_guessed };

  Edge pair;
  Status status;
  /// As `FittedLinkModel::scores`.
  double score;
  /// Only if the model is calibrated, and neither the pair nor its reverse is implied.
  std::optional<double> probability = std::nullopt;
  /// For a doubtful edge of a hierarchy: the parent that the model would give instead, and its score.
  Node instead = no_node;
  double score_instead = 0;
};

/// Answers questions about links, from a model's scores and all edges of its file, held out or not.
class LinkQuery {
 public:
  explicit LinkQuery(std::unique_ptr<FittedLinkModel> predictor);

  const Graph& graph() const { return predictor_->graph(); }
  bool is_calibrated() const { return predictor_->is_calibrated(); }
  /// Those for which the model is fit, in ascending order.
  std::vector<Node> fit_nodes() const;

  std::vector<LinkAnswer> about(std::span<const Edge> pairs) const;
  /// For each node in turn, its `count` likeliest links that the file neither lists nor implies. In a
  /// hierarchy these are further parents, and never a node's own descendants.
  std::vector<LinkAnswer> missing(std::span<const Node> nodes, Index count) const;
  /// The `count` likeliest of those, over `fit_nodes`.
  std::vector<LinkAnswer> missing(Index count) const;
  /// For each node of a hierarchy in turn, its listed parents and its `count` likeliest others, best first.
  std::vector<LinkAnswer> parents(std::span<const Node> nodes, Index count) const;
  /// Of the listed edges that start at these nodes, the `count` that look most wrong. In a network they have
  /// the lowest scores. In a hierarchy they are furthest below the score of another parent.
  std::vector<LinkAnswer> doubtful(std::span<const Node> nodes, Index count) const;

 private:
  std::vector<Edge> listed_from(std::span<const Node> nodes) const;
  void keep_best(std::vector<LinkAnswer>& answers, Index count,
                 const std::function<double(const LinkAnswer&)>& merit) const;

  std::unique_ptr<FittedLinkModel> predictor_;
  /// In a hierarchy, each node's parents.
  Adjacency listed_;
  /// In a hierarchy, its ancestors. Held-out pairs without a direction are there both ways.
  Adjacency implied_;
};

}  // namespace horo
