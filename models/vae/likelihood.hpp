#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/layers/euclidean/linear.hpp>
#include <horo/models/baseline.hpp>

namespace horo {

/// A VAE's distribution of a row, given the decoder's output. It takes rows as scaled for the encoder, and
/// returns them in the units of the file.
///
/// The Bernoulli likelihood maps the training range to [0, 1]. The Gaussian one learns one standard
/// deviation for all scaled columns. Its densities are in the file's units, and leave out columns that
/// the scaling drops.
class Likelihood final : public Layer {
 public:
  static Option option();
  Likelihood(const LayerContext& context, const Options& options, const TableEncoding& encoding);
  /// Finds the training range, and initialises the output to the mean of the training rows.
  void start_from(const TableDataset& data);
  /// For a Bernoulli likelihood, warns of rows with values outside that range.
  void warn_of_outliers(const Samples& samples, const Log& log) const;

  /// The mean row, in the file's units.
  Tensor forward(const Tensor& decoded, const Pass& pass) override;
  /// The mean, plus noise if Gaussian. Bernoulli probabilities are grey levels, so they are not sampled.
  Tensor sample(const Tensor& decoded, Random& random);
  Tensor log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass);
  /// Plain densities of the same kind and in the same units, with `dim` components. Their score is
  /// `log_likelihood`.
  std::vector<Baseline> baselines(const FeatureMatrix& train, const FeatureMatrix& scored, Index dim) const;

  Tensor in_file_units(const Tensor& rows) const;
  /// Converts rows in the file's units to shades for a picture. Typical values fall between 0 and 1.
  Tensor shades(const Tensor& rows) const;

 private:
  Tensor head(const Tensor& decoded, const Pass& pass);
  Tensor fraction_of_range(const Tensor& rows) const;
  Tensor deviation() const;

  double low() const { return range_.at(0); }
  double span() const { return range_.at(1) - range_.at(0); }

  bool is_bernoulli_;
  bool holds_images_;
  /// Ranges of features of which at most one is 1: a column's categories, a boolean, or the mark of a gap.
  std::vector<std::pair<Index, Index>> choices_;
  Tensor centres_;
  Tensor units_;
  /// 1 for the columns that vary, and their number.
  Tensor is_kept_;
  double kept_columns_;
  /// Of the change from the file's units to the scaled columns that are kept.
  double log_units_;
  Layer* head_;
  /// The minimum and maximum in the file's units, and the root mean variance of the scaled columns.
  Tensor range_;
  Tensor scale_;
  Tensor log_deviation_;
};

}  // namespace horo
