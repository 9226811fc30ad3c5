#pragma once

#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// Centres and scales features: (x - centre) · factor, column by column, perhaps after a map of quantiles.
class Scaler {
 public:
  enum class Method : std::uint8_t {
    none,
    /// Each column gets the same spread.
    standard,
    /// All columns get one factor, which suits pixels and other features that share a unit.
    shared,
    /// By the median and the interquartile range, or the whole range where that is 0.
    robust,
    /// Each column of more than two values is made normal.
    quantile,
    /// `standard`, but features of two values, such as categories, are 1 apart however rare one is.
    mixed,
    /// `mixed`, with `quantile` for the columns that have a long tail.
    mixed_quantile
  };

  Scaler() = default;
  /// Fits on `rows` alone, so that their root mean squared length becomes `radius`. With `robust` that holds
  /// only for normal columns.
  Scaler(const FeatureMatrix& features, std::span<const Index> rows, Method method, double radius);

  /// Works in place if `features` has that type already.
  Tensor apply(const Tensor& features, DType dtype) const;
  /// The inverse of `apply`, in float64. A column that was left out gets its mean.
  Tensor invert(const Tensor& scaled) const;
  /// Scaled rows as they would be without the maps of quantiles, up to a shift.
  Tensor without_quantiles(const Tensor& scaled) const;
  /// The inverse of `apply`, except for `quantile_columns`: x = centres + units · scaled. Both are [columns],
  /// in float64.
  Tensor centres() const { return {{std::ssize(centres_)}, centres_}; }
  Tensor units() const;
  /// The columns that did not vary, and that `standard` scaling therefore sets to 0.
  std::vector<Index> constant_columns() const;
  std::vector<Index> quantile_columns() const;
  /// Sets these columns to 0, in new rows too.
  void leave_out(std::span<const Index> columns);

  Archive save() const;
  static Scaler load(const Archive& archive);

 private:
  /// A rising function through these points, which goes on with slope 1 beyond them.
  struct QuantileMap {
    Index column;
    std::vector<double> from;
    std::vector<double> to;

    static QuantileMap of(Index column, std::span<const double> sorted, double deviation);
    double operator()(double value) const;
  };
  /// Gives each column's unit, and adds the maps.
  std::vector<double> fit_units(const FeatureMatrix& features, std::span<const Index> rows, Method method,
                                std::vector<double>& variances);

  std::vector<QuantileMap> maps_;
  std::vector<double> centres_;
  std::vector<double> factors_;
};

}  // namespace horo
