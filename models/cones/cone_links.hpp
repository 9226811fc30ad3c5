#pragma once

#include <horo/models/cones/cone_loss.hpp>
#include <horo/models/fitted_link_model.hpp>

namespace horo {

/// The energy of each pair of a child and a parent, among rows of cone coordinates.
std::vector<double> energies_of(const Cone& cone, const Tensor& coordinates, std::span<const Edge> pairs);

/// A pair's score is how far its energy is below the threshold.
class ConeLinks final : public FittedLinkModel {
 public:
  ConeLinks(const Graph& graph, Adjacency held_out, const Cone& cone, const Tensor& points, double threshold);

  std::vector<double> scores(std::span<const Edge> pairs) const override;
  bool is_calibrated() const override { return false; }
  /// Only nodes that have children are listed, since nothing has shaped the cones of the others.
  std::vector<std::vector<Node>> shortlists(std::span<const Node> anchors, Index count,
                                            const Filter& is_allowed) const override;

 private:
  Cone cone_;
  Tensor coordinates_;
  double threshold_;
};

}  // namespace horo
