#pragma once

#include <horo/framework/data/features/feature_matrix.hpp>

namespace horo {

/// Counts are compared as ln(1 + this · count / the cell's total).
inline constexpr double usual_library_size = 1e4;

struct RankedGenes {
  /// All genes, the most variable first.
  std::vector<Index> order;
  /// How many of the first are expressed in three cells or more. The rest are not ranked.
  Index expressed;
};

/// By how far a gene's variance within batches exceeds that of genes with a like mean, among `cells` (Lun,
/// McCarthy and Marioni 2016). `batch_of` has a number for each row.
RankedGenes rank_genes(const FeatureMatrix& counts, std::span<const Index> cells,
                       std::span<const Index> batch_of);

}  // namespace horo
