#pragma once

#include <string>

namespace horo {

/// The bytes of a PNG image, `zoom` times as wide as the SVG one. It runs librsvg's program rsvg-convert, so
/// that Horo need not link a renderer and its fonts.
std::string svg_to_png(const std::string& svg, int zoom);

}  // namespace horo
