#pragma once

#include <horo/framework/data/counts/count_dataset.hpp>
#include <horo/layers/layer.hpp>
#include <horo/models/baseline.hpp>

namespace horo {

/// The distribution of a cell's counts, given the decoder's output, its batch and its total: a negative
/// binomial for each gene (Lopez et al. 2018; Ding and Regev 2021). Rows are those of `CountColumns::select`.
class CountLikelihood final : public Layer {
 public:
  CountLikelihood(const LayerContext& context, Index genes, Index batches);
  /// Finds each batch's mean levels, and starts the output from them.
  void start_from(const TableDataset& data);

  /// The genes' levels, as logarithms about the mean of the cell's batch, and then the batch.
  Tensor encoder_input(const Tensor& rows) const;
  /// The logarithm of each gene's share, without a batch.
  Tensor forward(const Tensor& decoded, const Pass& pass) override;
  Tensor log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass);
  /// Independent genes, with their shares in the cell's batch and dispersions by the method of moments.
  Baseline baseline(const FeatureMatrix& train, const FeatureMatrix& scored) const;

 private:
  Tensor counts_in(const Tensor& rows) const;
  /// With a last column that marks a cell of no known batch.
  Tensor batches_in(const Tensor& rows) const;
  Tensor log_shares(const Tensor& decoded, const Tensor& batches, const Pass& pass);

  Index genes_;
  Index batches_;
  Layer* hidden_;
  Layer* head_;
  Tensor log_theta_;
  /// [batches + 1, genes]. The last rows are of all cells.
  Tensor mean_levels_;
  Tensor mean_log_shares_;
  Tensor deviation_;
};

}  // namespace horo
