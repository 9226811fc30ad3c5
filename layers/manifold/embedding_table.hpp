#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// A learned point for each of `rows` items. A step's cost depends only on the rows that it looks up.
class EmbeddingTable : public Layer {
 public:
  /// The points start at random, about `spread` from the origin along each axis.
  EmbeddingTable(const LayerContext& context, Index rows, Index dim, double spread = 0.01);

  /// Takes item numbers, from 0, as [n, 1].
  Tensor forward(const Tensor& x, const Pass& pass) override;
  bool takes_item_numbers() const override { return true; }
  Tensor lookup(std::span<const Index> items) const;
  const Tensor& points() const { return points_; }

 private:
  Tensor points_;
  std::string where_;
};

/// Part of `standard_registry`.
void register_embedding_table(Registry& registry);

}  // namespace horo
