#pragma once

#include <horo/framework/ops/kernels/functions.hpp>
#include <horo/framework/tensor/shape.hpp>

// Kernels on images [count, height, width, channels]. An item is an element of the result, which gathers its
// terms, so that no two threads add to one place.
namespace horo::kernels {

/// The positions of a square window on images.
struct WindowGrid {
  Index height, width, channels;
  Index size, stride, padding;
  Index down, across;

  /// An element of [count, lines, columns, channels].
  struct Element {
    Index image, y, x, channel;
  };
  HORO_HOST_DEVICE Element element(Index index, Index lines, Index columns) const {
    const Index pixel = index / channels;
    return {pixel / columns / lines, pixel / columns % lines, pixel % columns, index % channels};
  }

  /// The pixels under a window that lie inside the image.
  HORO_HOST_DEVICE Index pixels_under(Index i, Index j) const {
    const auto inside = [&](Index position, Index length) {
      return length - position * stride < size ? length - position * stride : size;
    };
    return inside(i, height) * inside(j, width);
  }

  /// Calls visit(the window's index among those of all images, the pixel's index within it) for each window
  /// that covers an element of the images.
  template <class Visit>
  HORO_HOST_DEVICE void for_each_window_over(Index index, const Visit& visit) const {
    const Element at = element(index, height, width);
    const auto first = [&](Index position) {
      return position + padding < size ? 0 : (position + padding - size) / stride + 1;
    };
    for (Index i = first(at.y); i < down && i * stride <= at.y + padding; ++i) {
      for (Index j = first(at.x); j < across && j * stride <= at.x + padding; ++j)
        visit((at.image * down + i) * across + j,
              (at.y + padding - i * stride) * size + at.x + padding - j * stride);
    }
  }
};

/// im2col: [windows, size², channels], with zeros for the padding.
template <class T>
struct CutPatches {
  T* patches;
  const T* images;
  WindowGrid grid;

  HORO_HOST_DEVICE void operator()(Index item) const {
    const WindowGrid::Element within = grid.element(item, grid.size, grid.size);
    const Index window = within.image;
    const Index y = window / grid.across % grid.down * grid.stride - grid.padding + within.y;
    const Index x = window % grid.across * grid.stride - grid.padding + within.x;
    const bool is_inside = y >= 0 && y < grid.height && x >= 0 && x < grid.width;
    const Index image = window / grid.across / grid.down;
    patches[item] =
        is_inside ? images[((image * grid.height + y) * grid.width + x) * grid.channels + within.channel] : 0;
  }
};

/// col2im, its transpose.
template <class T>
struct AddUpPatches {
  T* images;
  const T* patches;
  WindowGrid grid;

  HORO_HOST_DEVICE void operator()(Index item) const {
    T total = 0;
    grid.for_each_window_over(item, [&](Index window, Index pixel) {
      total += patches[(window * grid.size * grid.size + pixel) * grid.channels + item % grid.channels];
    });
    images[item] = total;
  }
};

/// The means, or if there are `winners`, the maxima, with the pixel of each.
template <class T>
struct PoolImages {
  T* out;
  Index* winners;
  const T* images;
  WindowGrid grid;

  HORO_HOST_DEVICE void operator()(Index item) const {
    const WindowGrid::Element at = grid.element(item, grid.down, grid.across);
    const Index top = at.y * grid.stride;
    const Index left = at.x * grid.stride;
    const T* first =
        images + ((at.image * grid.height + top) * grid.width + left) * grid.channels + at.channel;
    T total = 0;
    T largest = *first;
    Index winner = 0;
    for (Index y = 0; y < grid.size && top + y < grid.height; ++y) {
      for (Index x = 0; x < grid.size && left + x < grid.width; ++x) {
        const T value = first[(y * grid.width + x) * grid.channels];
        total += value;
        if (!(value > largest || functions::is_nan(value))) continue;
        largest = value;
        winner = y * grid.size + x;
      }
    }
    out[item] = winners != nullptr ? largest : total / static_cast<T>(grid.pixels_under(at.y, at.x));
    if (winners != nullptr) winners[item] = winner;
  }
};

template <class T>
struct PoolGradient {
  T* out;
  const Index* winners;
  const T* grad;
  WindowGrid grid;

  HORO_HOST_DEVICE void operator()(Index item) const {
    T total = 0;
    grid.for_each_window_over(item, [&](Index window, Index pixel) {
      const Index pooled = window * grid.channels + item % grid.channels;
      if (winners == nullptr) {
        total += grad[pooled] /
                 static_cast<T>(grid.pixels_under(window / grid.across % grid.down, window % grid.across));
      } else if (winners[pooled] == pixel) {
        total += grad[pooled];
      }
    });
    out[item] = total;
  }
};

}  // namespace horo::kernels
