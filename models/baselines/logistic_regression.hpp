#pragma once

#include <optional>

#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/framework/ops/sparse.hpp>

namespace horo {

/// Scaling fills a sparse table, but leaves one value in most rows of each column.
struct UsualValues {
  /// From a sample of the rows.
  explicit UsualValues(const FeatureMatrix& rows);

  bool is_sparse() const { return 10 * others_in_row < medians.size(); }

  Tensor medians;
  /// How many of a row's values differ from them, on average.
  Index others_in_row;
};

/// Multinomial logistic regression, with scikit-learn's objective: C times the summed cross-entropy, plus
/// half the squared weights.
class LogisticFit {
 public:
  /// The rows are divided by one factor that gives the columns a mean variance of 1.
  LogisticFit(const FeatureMatrix& rows, const UsualValues& usual, std::vector<Index> labels, Index classes);

  /// Goes on from the present weights, by L-BFGS.
  void fit(double c, Index most_steps);
  Tensor logits(const Tensor& rows) const;

 private:
  /// Scaled, with a column of ones for the biases.
  Tensor inputs_of(const Tensor& rows) const;

  DType dtype_ = DType::float64;
  Tensor centre_;
  double unit_ = 1;
  /// One of the two holds the training rows.
  Tensor inputs_;
  std::optional<SparseMatrix> sparse_inputs_;
  std::vector<Index> labels_;
  Tensor weights_;
};

}  // namespace horo
