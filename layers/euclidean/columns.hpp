#pragma once

#include <horo/layers/layer.hpp>

// Layers for the columns of a table.

namespace horo {

/// Keeps its input, and appends a feature for each bin of a column, which rises across the bin and is level
/// outside it (Gorishniy et al. 2022). A linear layer can then give each column any piecewise-linear effect.
class PiecewiseLinear : public Layer {
 public:
  /// The feature is height · (clamp((x - low) / (high - low), 0, 1) - centre).
  struct Bin {
    Index column;
    double low;
    double high;
    double height = 1;
    double centre = 0.5;
  };

  PiecewiseLinear(const LayerContext& context, const std::vector<Bin>& bins);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Tensor columns_;
  Tensor lows_;
  Tensor slopes_;
  Tensor heights_;
  Tensor centres_;
};

/// Multiplies each column by a learned factor, so that training can mute a useless one (Holzmüller et al.
/// 2024).
class ColumnScale : public Layer {
 public:
  /// Columns of one group share a factor, start · rate · p. The parameter p starts at 1 / rate.
  ColumnScale(const LayerContext& context, std::span<const Index> group_of_column, double rate,
              double start = 1);
  Tensor forward(const Tensor& x, const Pass& pass) override;
  /// For each group, without `start`.
  Tensor factors() const;

 private:
  Tensor groups_;
  Tensor weight_;
  double rate_;
  double start_;
};

/// Part of `standard_registry`.
void register_column_layers(Registry& registry);

}  // namespace horo
