#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/metrics/metrics.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Where a classifier's classes stand in a hierarchy. A node may have several parents, and several roots are
/// joined under a new one.
class LabelHierarchy {
 public:
  struct Ancestor {
    Index node;
    /// The fewest edges up to it.
    Index steps;
  };

  /// `parents` has no cycle.
  LabelHierarchy(const Adjacency& parents, std::span<const Node> node_of_class);
  explicit LabelHierarchy(const Tensor& saved);
  Tensor save() const;

  Index classes() const { return std::ssize(ancestors_); }
  /// The classes and their ancestors are numbered from 0.
  Index nodes() const { return std::ssize(classes_below_); }
  /// With the class itself, by node.
  const std::vector<Ancestor>& ancestors(Index label) const { return ancestors_[label]; }
  /// The edges on the shortest path through a common ancestor.
  Index distance(Index a, Index b) const;

  /// `hierarchical_precision` and `hierarchical_recall` (Kiritchenko et al. 2006), over the ancestors that
  /// some class lacks, and `mistake_distance`: the mean distance of the wrong predictions, or 0 if none is.
  Metrics scores(std::span<const Index> predictions, std::span<const Index> labels) const;

 private:
  void count_classes_below();

  std::vector<std::vector<Ancestor>> ancestors_;
  std::vector<Index> classes_below_;
};

}  // namespace horo
