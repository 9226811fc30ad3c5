#pragma once

#include <functional>

#include <horo/framework/metrics/metrics.hpp>
#include <horo/framework/tensor/tensor.hpp>

// Scores of predicted probabilities, with scikit-learn's definitions. One that the labels leave undefined,
// such as the AUC of a class without rows, is left out.

namespace horo {

/// How well some scores put the rows that have a label before those that do not.
class BinaryRanking {
 public:
  BinaryRanking(std::span<const double> scores, std::vector<bool> has_label);

  bool is_defined() const { return positives_ > 0 && negatives_ > 0; }
  /// For each row, the AUC plus the row's influence on it. Their mean is the AUC, and the variance of that
  /// mean is DeLong's (1988).
  std::vector<double> auc_of_rows() const;
  double average_precision() const;
  /// The false and the true positive rates, from 0 to 1.
  std::pair<std::vector<double>, std::vector<double>> roc_curve() const;

 private:
  /// Rows of equal score, and how many positives and negatives score at least that.
  struct Threshold {
    Index end;
    double positives;
    double negatives;
  };

  std::vector<bool> has_label_;
  /// The rows, highest score first.
  std::vector<Index> order_;
  /// The first has no rows.
  std::vector<Threshold> thresholds_{{0, 0, 0}};
  double positives_ = 0;
  double negatives_ = 0;
};

/// `auc` and `average_precision`, as means over the rankings that are defined.
ItemScores ranking_scores(Index count, const std::function<BinaryRanking(Index)>& ranking);

/// The mean probability and the share of hits in each of some bins of about equal size, and those sizes.
struct Reliability {
  Reliability(std::span<const double> probabilities, const std::vector<bool>& hits);
  /// The expected calibration error: the mean gap between the two.
  double error() const;

  std::vector<double> predicted;
  std::vector<double> observed;
  std::vector<double> rows;
};

/// For one class to a row. Of two classes, the rarer among `labels` is the positive one.
class ClassProbabilities {
 public:
  ClassProbabilities(const Tensor& logits, std::span<const Index> labels);

  /// The classes that are ranked against the rest: the positive one of two, or else all.
  const std::vector<Index>& ranked_classes() const { return ranked_; }
  BinaryRanking ranking(Index label) const;
  /// Of the positive class, or else of each row's likeliest.
  Reliability reliability() const;
  /// `calibration_error` and, for up to 50 classes, those of `ranking_scores`.
  ItemScores scores() const;

 private:
  Tensor log_probabilities_;
  std::span<const Index> labels_;
  std::vector<Index> ranked_;
};

/// The mean recall of the classes that occur.
double balanced_accuracy(std::span<const Index> predictions, std::span<const Index> labels);

/// For several labels to a row, with 0-or-1 `targets`: `loss`, `micro_f1`, `macro_f1`, `sample_f1`,
/// `exact_match`, and those of `ranking_scores`. A label is predicted if its logit is above 0.
ItemScores label_set_scores(const Tensor& logits, const Tensor& targets);

}  // namespace horo
