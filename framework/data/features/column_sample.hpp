#pragma once

#include <horo/framework/data/features/feature_matrix.hpp>

namespace horo {

/// The values of each column in a seeded sample of some rows, in ascending order.
class ColumnSample {
 public:
  ColumnSample(const FeatureMatrix& features, std::span<const Index> rows);

  Index columns() const { return std::ssize(sorted_); }
  const std::vector<double>& operator[](Index column) const { return sorted_[column]; }
  /// By linear interpolation, as NumPy's is.
  double quantile(Index column, double fraction) const;
  bool has_two_values_at_most(Index column) const;

 private:
  std::vector<std::vector<double>> sorted_;
};

/// [2, columns]: the least and the greatest value of each column in these rows.
Tensor range_of_columns(const FeatureMatrix& features, std::span<const Index> rows);

}  // namespace horo
