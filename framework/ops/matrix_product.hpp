#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Internal: `batches` products of [rows, depth] and [depth, columns].
struct ProductSizes {
  Index batches;
  Index rows;
  Index depth;
  Index columns;
};

struct StoredFactor {
  Tensor tensor;
  bool transposed;

  StoredFactor flipped() const { return {tensor, !transposed}; }
};

/// The products in a tensor of `shape`, on either device and not recorded. `bias` is added to each row.
Tensor matrix_product(const StoredFactor& a, const StoredFactor& b, const ProductSizes& sizes,
                      const Shape& shape, const Tensor& bias = {});

}  // namespace horo
