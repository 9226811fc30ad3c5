#include <png.h>

#include <horo/experiments/report/gallery_svg.hpp>
#include <horo/framework/core/error.hpp>

namespace horo {
namespace {

constexpr double gallery_side = 640;
// More would be thinner than a pixel.
constexpr Index most_stripes = 48;

// Images are grey or RGB. Stripes run from blue through white to red.
std::string tile_png(const Gallery& gallery, Index tile) {
  const ImageShape& shape = gallery.image;
  const Index columns = gallery.shades.width();
  const auto shade = [&](Index column) {
    return std::clamp(gallery.shades.at(tile * columns + column), 0.0, 1.0);
  };
  const auto byte = [](double intensity) { return static_cast<png_byte>(std::lround(255 * intensity)); };
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(shape ? shape.width : std::min(columns, most_stripes));
  image.height = static_cast<png_uint_32>(shape ? shape.height : 1);
  image.format = shape && shape.channels != 3 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  std::vector<png_byte> pixels;
  for (Index pixel = 0; pixel < Index{image.width} * image.height; ++pixel) {
    if (shape) {
      for (Index k = 0; k < (shape.channels == 3 ? 3 : 1); ++k)
        pixels.push_back(byte(shade(pixel * shape.channels + k)));
      continue;
    }
    const double above = 2 * shade(pixel) - 1;
    const double pale = 0.95 - 0.75 * std::abs(above);
    pixels.insert(pixels.end(), {byte(above > 0 ? 0.95 : pale), byte(pale), byte(above > 0 ? pale : 0.95)});
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    throw Error("cannot make a picture: {}", image.message);
  return bytes.substr(0, size);
}

}  // namespace

Markup gallery_svg(const Gallery& gallery, const std::string& title) {
  const double cell = gallery_side / static_cast<double>(std::max<Index>(gallery.columns, 6));
  const ImageShape& shape = gallery.image;
  const double scale = shape ? 0.94 * cell / static_cast<double>(std::max(shape.width, shape.height)) : 0;
  const double width = shape ? scale * static_cast<double>(shape.width) : 0.92 * cell;
  const double height = shape ? scale * static_cast<double>(shape.height) : 0.8 * cell;
  Markup drawing;
  if (gallery.in_disk)
    drawing += markup(R"(<circle cx="{0}" cy="{0}" r="{1}" fill="#f8f9fb" stroke="#8b929c"/>)",
                      gallery_side / 2, gallery_side / 2 - 1);
  double bottom = gallery.places.empty() ? 0 : gallery_side;
  for (Index tile = 0; tile < gallery.shades.rows(); ++tile) {
    const auto [row, column] = std::div(tile, gallery.columns);
    const double x = gallery.places.empty() ? cell * (static_cast<double>(column) + 0.5)
                                            : gallery_side * (1 + gallery.places[2 * tile]) / 2;
    const double y = gallery.places.empty() ? cell * (static_cast<double>(row) + 0.5)
                                            : gallery_side * (1 - gallery.places[2 * tile + 1]) / 2;
    bottom = std::max(bottom, y + cell / 2);
    drawing += markup(
        R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" href="{}"/>)",
        x - width / 2, y - height / 2, width, height, data_url("image/png", tile_png(gallery, tile)));
  }
  return svg_image(gallery_side, std::round(bottom), title,
                   markup(R"(<g style="image-rendering:pixelated">{}</g>)", drawing));
}

std::string gallery_caption(const Gallery& gallery) {
  if (gallery.image)
    return gallery.image.channels == 1 || gallery.image.channels == 3 ? ""
                                                                      : " Only the first channel is shown.";
  return fmt::format(" A tile has a stripe for each {}, from blue for low to red for high.",
                     gallery.shades.width() > most_stripes
                         ? fmt::format("of the first {} columns", most_stripes)
                         : "column");
}

}  // namespace horo
