#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/metrics/label_hierarchy.hpp>
#include <horo/layers/manifold/prototype_scores.hpp>
#include <horo/models/model.hpp>

namespace horo {

/// From data.hierarchy, or from labels that are paths. Nothing if there is neither.
std::optional<LabelHierarchy> read_label_hierarchy(const TableEncoding& encoding, const Options& source,
                                                   const ModelContext& context);

/// Prototypes whose distances are trained towards those of their classes in the hierarchy (Sainte Fare Garnot
/// and Landrieu 2021).
class HierarchyHead : public PrototypeScores {
 public:
  /// Each starts at the sum of a random step for each of its ancestors. `hierarchy` must outlive it.
  HierarchyHead(const LayerContext& context, const LabelHierarchy& hierarchy);

  /// The mean squared relative error of the distances of some random pairs, at the scale that fits them best.
  Tensor distortion(const Pass& pass) const;

 private:
  const LabelHierarchy& hierarchy_;
};

}  // namespace horo
