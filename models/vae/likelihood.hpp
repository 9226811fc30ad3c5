#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/layers/euclidean/linear.hpp>

namespace horo {

/// A VAE's law of a row, given the decoder's output. It takes rows as they are scaled for the encoder, and
/// gives them in the units of the file.
///
/// The Bernoulli law takes the training range for the range from 0 to 1. The Gaussian one has a learned
/// deviation that all scaled columns share. Its densities are in the file's units, and leave out columns that
/// the scaling drops.
class Likelihood final : public Layer {
 public:
  static Option option();
  Likelihood(const LayerContext& context, const Options& options, const TableEncoding& encoding);
  /// Finds the range, and starts the output at the mean of the training rows.
  void start_from(const TableDataset& data);
  /// Says how many rows leave that range, where the law is Bernoulli.
  void warn_of_outliers(const Samples& samples, const Log& log) const;

  /// The mean row, in the file's units.
  Tensor forward(const Tensor& decoded, const Pass& pass) override;
  /// That mean, with the noise of a Gaussian law. Grey levels are chances, so a Bernoulli law adds none.
  Tensor sample(const Tensor& decoded, Random& random);
  Tensor log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass);

  Tensor in_file_units(const Tensor& rows) const;
  /// Rows in the file's units, as shades for a picture: from 0 to 1 where they are ordinary.
  Tensor shades(const Tensor& rows) const;

 private:
  Tensor head(const Tensor& decoded, const Pass& pass);
  Tensor share_of_range(const Tensor& rows) const;
  Tensor deviation() const;
  double low() const { return range_.at(0); }
  double span() const { return range_.at(1) - range_.at(0); }

  bool is_bernoulli_;
  bool holds_images_;
  Tensor centres_;
  Tensor units_;
  Layer* head_;
  /// The least and the greatest value in the file's units, and the root mean square of a scaled value.
  Tensor range_;
  Tensor spread_;
  Tensor log_deviation_;
};

}  // namespace horo
