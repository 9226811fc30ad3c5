#pragma once

#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>

namespace horo {

/// How many of `wanted` rows may be made dense at once. A sample of a wide sparse table could take more
/// memory than all of it.
Index rows_to_make_dense(const FeatureMatrix& features, Index wanted);

/// The rows of a matrix without their repeats, which would fill each other's lists of neighbours.
struct DistinctRows {
  explicit DistinctRows(const Tensor& rows);

  /// The first of each set of equal rows, and each row's place among those.
  std::vector<Index> firsts;
  std::vector<Index> place_of;
};

inline constexpr Index most_pca_rows = 10'000;

/// From a seeded sample of these rows. There are fewer axes than rows.
PrincipalAxes principal_axes_of(const FeatureMatrix& features, std::span<const Index> rows, Index count,
                                Index most_rows = most_pca_rows);

/// The rows along that many of their own axes.
Tensor principal_components(const Tensor& rows, Index count);

/// The `count` leading axes of the training rows of `features`, which are those of `data` or stand for them.
/// It notes the variance that they keep. Undefined if `count` is 0 or the rows are no wider.
Tensor axes_to_reduce(const TableDataset& data, const FeatureMatrix& features, Index count, const Log& log);

}  // namespace horo
