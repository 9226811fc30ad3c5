#pragma once

#include <horo/framework/core/index.hpp>

namespace horo {

/// The layout of an image in a row of numbers: row-major, with the channels last.
struct ImageShape {
  Index height = 0;
  Index width = 0;
  Index channels = 1;

  Index size() const { return height * width * channels; }
  /// False for rows that are not images.
  explicit operator bool() const { return size() > 0; }
};

}  // namespace horo
