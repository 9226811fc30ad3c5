#pragma once

#include <horo/framework/data/tables/feature_matrix.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// Centres and scales features: (x - centre) · factor, column by column.
class Scaler {
 public:
  enum class Method : std::uint8_t {
    none,
    /// Each column gets the same spread.
    standard,
    /// All columns get one factor, which suits pixels and other features that share a unit.
    shared
  };

  Scaler() = default;
  /// Fits on `rows` alone, so that their root mean squared length becomes `radius`.
  Scaler(const FeatureMatrix& features, std::span<const Index> rows, Method method, double radius);

  /// Works in place if `features` has that type already.
  Tensor apply(const Tensor& features, DType dtype) const;
  /// The inverse of `apply`: x = centres + units · scaled. Both are [columns], in float64.
  Tensor centres() const { return {{std::ssize(centres_)}, centres_}; }
  Tensor units() const;
  /// The columns that did not vary, and that `standard` scaling therefore sets to 0.
  std::vector<Index> constant_columns() const;

  Archive save() const;
  static Scaler load(const Archive& archive);

 private:
  std::vector<double> centres_;
  std::vector<double> factors_;
};

}  // namespace horo
