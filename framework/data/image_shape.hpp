#pragma once

#include <horo/framework/core/index.hpp>

namespace horo {

/// How a row of numbers is an image: line by line, with the channels of each pixel together.
struct ImageShape {
  Index height = 0;
  Index width = 0;
  Index channels = 1;

  Index size() const { return height * width * channels; }
  /// False for rows that are not images.
  explicit operator bool() const { return size() > 0; }
};

}  // namespace horo
