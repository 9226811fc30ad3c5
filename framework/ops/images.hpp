#pragma once

#include <algorithm>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

// Ops on images of shape [count, height, width, channels].

/// A square that slides over an image.
struct Window {
  Index size = 1;
  Index stride = 1;
  /// The lines of zeros around the image.
  Index padding = 0;

  /// The output size for a side of this length. In a convolution the window stays inside the padded image. In
  /// pooling its last position may overhang, so that no edge is dropped.
  Index convolved(Index length) const { return (length + 2 * padding - size + stride) / stride; }
  Index pooled(Index length) const { return 1 + divide_up(std::max<Index>(length - size, 0), stride); }
};

/// The pixels under each position of the window, as [count, down, across, size², channels]. Padding is
/// `value`.
Tensor unfold(const Tensor& images, Window window, double value = 0);
/// The same for the windows of pooling, with `value` where they overhang.
Tensor unfold_pools(const Tensor& images, Index size, Index stride, double value = 0);

/// The cross-correlation with filters [outputs, size, size, channels], plus an optional bias [outputs].
Tensor convolve(const Tensor& images, const Tensor& filters, const Tensor& bias, Index stride = 1,
                Index padding = 0);

/// The largest value, or the mean, of each channel under the window. The stride is at most the size. The
/// gradient goes to the first of equal maxima, and a NaN counts as largest.
Tensor max_pool(const Tensor& images, Index size, Index stride);
Tensor mean_pool(const Tensor& images, Index size, Index stride);

}  // namespace horo
