#pragma once

#include <cmath>

#include <horo/framework/io/archive.hpp>

namespace horo {

/// How one column's gaps are filled: with the median of the training rows, beside a 0-or-1 feature that marks
/// them if those rows had any.
struct Imputer {
  double fill = 0;
  bool marks_gaps = false;

  /// From the training values, in which NaN is a gap.
  static Imputer fit(std::vector<double> values);
  Index width() const { return marks_gaps ? 2 : 1; }
  /// Writes `width()` features.
  void encode(double value, double* features) const {
    const bool is_gap = std::isnan(value);
    features[0] = is_gap ? fill : value;
    if (marks_gaps) features[1] = is_gap ? 1 : 0;
  }
  std::vector<std::string> feature_names(const std::string& column) const;
  /// NaN if the features mark a gap.
  double decode(const double* features) const;
};

/// One for each column of `numbers`, fitted on `rows`.
std::vector<Imputer> fit_imputers(const Tensor& numbers, std::span<const Index> rows);
/// [imputers, 2], for an archive.
Tensor imputers_as_tensor(std::span<const Imputer> imputers);
Imputer imputer_in(const Tensor& stored, Index row = 0);

}  // namespace horo
