#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/layers/manifold/embedding_table.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {

/// What a predictor puts before its layers, for a table of unlike columns: the bins of the numeric ones, a
/// learned factor for each column, and a learned vector for each category of those that have many.
class ColumnEncoder : public Layer {
 public:
  static std::vector<Option> options();
  /// The bins at the quantiles of the training rows. Empty if the settings or the table call for no encoder.
  static Archive fit(const TableDataset& data, const Options& model, const Options& source, const Log& log);

  ColumnEncoder(const LayerContext& context, const Archive& fitted, const TableSchema& schema,
                const Options& model);

  /// Without the vectors of categories, which are zeros.
  Tensor forward(const Tensor& x, const Pass& pass) override;
  /// `features` are those of these rows, and `codes` all that `Samples` has.
  Tensor encode(const Tensor& features, const std::vector<std::vector<std::int32_t>>& codes,
                std::span<const Index> rows, const Pass& pass);
  /// L1 on the factors of the columns, and L2 on the vectors, which a category of few rows would overfit.
  Tensor penalty() const;

 private:
  Sequential* layers_ = nullptr;
  EmbeddingTable* categories_ = nullptr;
  /// For each column of codes, its first row in that table.
  std::vector<Index> first_rows_;
};

}  // namespace horo
