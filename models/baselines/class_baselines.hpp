#pragma once

#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/framework/data/split.hpp>
#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/metrics/classification.hpp>
#include <horo/models/baseline.hpp>

// Plain classifiers. Each takes about half a second at most, on samples of a large table.

namespace horo {

struct ClassRows {
  FeatureMatrix features;
  std::vector<Index> labels;

  ClassRows at(const std::vector<Index>& rows) const { return {features.subset(rows), picked(labels, rows)}; }
};

struct ClassTask {
  ClassRows train;
  /// For choosing a method's settings; it may be empty.
  ClassRows validation;
  ClassRows scored;
  Index classes;
  /// Of the scores' names, such as "test_".
  std::string prefix;
  /// The model's own scorer, from logits.
  std::function<ItemScores(const Tensor& logits, std::span<const Index> labels)> score =
      classification_scores;

  /// The same for votes and margins, which are no probabilities, and so have no loss.
  ItemScores score_votes(const Tensor& votes, std::span<const Index> labels) const;
};

Baseline majority_baseline(const ClassTask& task);
Baseline linear_baseline(const ClassTask& task);
Baseline neighbours_baseline(const ClassTask& task);
/// The harmonic function of Zhu, Ghahramani and Lafferty (2003). The task's rows are those nodes of `graph`.
Baseline propagation_baseline(const ClassTask& task, const Adjacency& graph, std::span<const Index> train,
                              std::span<const Index> scored);

}  // namespace horo
