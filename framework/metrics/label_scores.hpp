#pragma once

#include <string>
#include <vector>

#include <horo/framework/geometry/manifold.hpp>

// How well an embedding separates its classes, by the distances and hyperplanes of its own geometry.

namespace horo {

struct LabelledPoints {
  Tensor points;
  std::vector<std::string> labels;

  LabelledPoints at(std::span<const Index> rows) const;
};

/// k-NN accuracy: the fraction of the queries whose label is the commonest among their 10 nearest known
/// points. A tie goes to the label that sorts first, as in scikit-learn. If there are more than 10,000
/// queries, a sample is scored.
double neighbour_accuracy(const LabelledPoints& known, const LabelledPoints& queries);

/// The accuracy of linear support vector machines, one for each pair of classes, with C = 1 on standardised
/// coordinates. In a curved space those are Klein coordinates, whose straight lines are geodesics. This and
/// `kmeans_accuracy` need a geometry with fused kernels.
double linear_accuracy(const LabelledPoints& known, const LabelledPoints& queries);

/// Either accuracy, by stratified 5-fold cross-validation.
double cross_validated(double (*accuracy)(const LabelledPoints&, const LabelledPoints&),
                       const LabelledPoints& all);

/// Whether each query, or each point under cross-validation, gets its label from `linear_accuracy`'s
/// machines.
std::vector<double> linear_hits(const LabelledPoints& known, const LabelledPoints& queries);
std::vector<double> cross_validated_linear_hits(const LabelledPoints& all);

/// The fraction of the points whose cluster is matched with their class, under the best one-to-one matching.
/// The clusters are the best of 30 runs of k-means, with k the number of classes, or of distinct points if
/// there are fewer.
double kmeans_accuracy(const LabelledPoints& all);

/// The largest sum of entries of a square matrix that takes one from each row and each column.
double best_matching(const Tensor& gains);

}  // namespace horo
