#pragma once

#include <horo/framework/ops/sparse.hpp>
#include <horo/models/maps/map_scorer.hpp>
#include <horo/models/model.hpp>

namespace horo {

/// The rows that a map is fitted to, as its metric compares them, and their neighbours.
struct NeighbourGraph {
  Tensor rows;
  NeighbourLists nearest;
};

/// What a map's points are trained for. The graph must outlive it.
class MapObjective {
 public:
  virtual ~MapObjective() = default;
  virtual void train(const Tensor& points, Epoch& epoch) = 0;
};

/// t-SNE's loss, plus a term for the correlation of all distances.
std::unique_ptr<MapObjective> make_neighbour_objective(const NeighbourGraph& graph, const Options& options);
std::vector<Option> neighbour_objective_options();

/// That of Poincaré maps (Klimovskaia et al. 2020).
std::unique_ptr<MapObjective> make_forest_objective(const NeighbourGraph& graph, const Options& options,
                                                    const ModelContext& context);
std::vector<Option> forest_objective_options();
/// Some columns of (I + L)⁻¹, for the Laplacian L of symmetric weights. No entry is below 1e-20.
Tensor forest_accessibility(const SparseMatrix& weights, std::span<const Index> columns);

}  // namespace horo
