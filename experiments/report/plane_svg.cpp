#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_set>

#include <horo/experiments/report/plane_svg.hpp>

namespace horo {
namespace {

constexpr double plane_side = 640;
constexpr double plane_radius = 310;

PlanePoint pixel_of(PlanePoint point) {
  return plane_radius * std::conj(point) + PlanePoint(plane_side / 2, plane_side / 2);
}

// Marks that fall on the same pixel are drawn once, which bounds the size of the image.
std::int64_t pixel_number(PlanePoint point) {
  const PlanePoint pixel = pixel_of(point);
  return std::llround(pixel.real()) * 1024 + std::llround(pixel.imag());
}

// In the disk, a geodesic is an arc of the circle through both ends that meets the boundary at right angles.
std::string geodesic_path(PlanePoint p, PlanePoint q, bool is_disk) {
  const PlanePoint from = pixel_of(p);
  const PlanePoint to = pixel_of(q);
  const PlanePoint product = std::conj(p) * q;
  const double radius =
      plane_radius * std::abs(p - q) * std::abs(1.0 - product) / (2 * std::abs(product.imag()));
  // Past this radius, the arc bulges by less than an eighth of a pixel.
  const bool looks_straight = !is_disk || !(radius < std::norm(to - from));
  return fmt::format(
      "M{:.1f} {:.1f}{}{:.1f} {:.1f}", from.real(), from.imag(),
      looks_straight ? "L" : fmt::format("A{0:.1f} {0:.1f} 0 0 {1} ", radius, product.imag() > 0 ? 1 : 0),
      to.real(), to.imag());
}

Markup edges_drawing(const Plane& plane) {
  constexpr std::size_t most_paths = 20'000;
  std::unordered_set<std::int64_t> seen;
  std::vector<Edge> visible;
  for (const Edge& edge : plane.edges) {
    const auto [low, high] =
        std::minmax({pixel_number(plane.points[edge.from]), pixel_number(plane.points[edge.to])});
    if (low != high && seen.insert(low << 24 | high).second) visible.push_back(edge);
  }
  const std::size_t stride = 1 + visible.size() / most_paths;
  std::vector<std::string> paths(plane.colouring.legend.size());
  for (std::size_t i = 0; i < visible.size(); i += stride) {
    const auto [from, to] = visible[i];
    paths[plane.colouring.entries[from]] +=
        geodesic_path(plane.points[from], plane.points[to], plane.is_disk);
  }
  const std::size_t drawn = visible.size() / stride;
  const double opacity = std::clamp(18 / std::sqrt(1.0 + static_cast<double>(drawn)), 0.1, 0.6);
  Markup drawing;
  for (std::size_t entry = paths.size(); entry-- > 0;) {
    if (paths[entry].empty()) continue;
    drawing += markup(R"(<path d="{}" fill="none" stroke="{}" stroke-width=".7" opacity="{:.2f}"/>)",
                      paths[entry], plane.colouring.legend[entry].colour, opacity);
  }
  if (stride > 1)
    drawing += markup(R"(<text x="4" y="{}" fill="#666">1 edge in {}</text>)", plane_side - 6, stride);
  return drawing;
}

// A path has the dots of one colour. A map has many layers of paths, so that no colour covers the others.
Markup points_drawing(const Plane& plane) {
  const std::size_t layers = plane.ring_step > 0 ? 12 : 1;
  const std::size_t colours = plane.colouring.legend.size();
  std::unordered_set<std::int64_t> seen;
  std::vector<std::string> dots(layers * colours);
  for (std::size_t i = 0; i < plane.points.size(); ++i) {
    const PlanePoint pixel = pixel_of(plane.points[i]);
    if (seen.insert(pixel_number(plane.points[i])).second)
      dots[i % layers * colours + plane.colouring.entries[i]] +=
          fmt::format("M{:.1f} {:.1f}h0", pixel.real(), pixel.imag());
  }
  const double width = std::clamp(180 / std::sqrt(static_cast<double>(seen.size())), 1.6, 7.0);
  Markup drawing;
  for (std::size_t path = dots.size(); path-- > 0;) {
    if (!dots[path].empty())
      drawing +=
          markup(R"(<path d="{}" stroke="{}" stroke-width="{:.1f}" stroke-linecap="round" opacity=".85"/>)",
                 dots[path], plane.colouring.legend[path % colours].colour, width);
  }
  return drawing;
}

// Circles of equal distance from the centre, while they are far enough apart to be labelled.
Markup rings_drawing(const Plane& plane) {
  Markup drawing;
  for (const auto& [distance, fraction] : plane.rings()) {
    const double radius = plane_radius * fraction;
    drawing +=
        markup(R"(<circle cx="{0}" cy="{0}" r="{1:.1f}" fill="none" stroke="#d3d8df" stroke-width=".8"/>)"
               R"(<text x="{0}" y="{2:.1f}" text-anchor="middle" font-size="10" fill="#777">{3:g}</text>)",
               plane_side / 2, radius, plane_side / 2 - radius + 11, distance);
  }
  return drawing;
}

Markup contours_drawing(const Plane& plane) {
  std::string path;
  for (std::size_t i = 0; i < plane.contours.size(); i += 2)
    path += geodesic_path(plane.contours[i], plane.contours[i + 1], false);
  return path.empty() ? Markup() : markup(R"(<path d="{}" stroke="#1d232b" stroke-linecap="round"/>)", path);
}

// A hyperbolic circle is also a Euclidean circle, whose centre lies nearer the origin.
Markup circles_drawing(const Plane& plane) {
  constexpr std::size_t most_circles = 60;
  Markup drawing;
  for (std::size_t i = 0, drawn = 0; i < plane.radii.size() && drawn < most_circles; ++i) {
    const double c = plane.is_disk ? 1 : 0;
    const double at_origin = plane.is_disk ? std::tanh(plane.radii[i] / 2) : plane.radii[i];
    const double square = c * std::norm(plane.points[i]);
    const double shrink = 1 / (1 - at_origin * at_origin * square);
    const PlanePoint middle = pixel_of(plane.points[i] * (1 - c * at_origin * at_origin) * shrink);
    const double radius = plane_radius * at_origin * (1 - square) * shrink;
    if (radius < 3) continue;
    ++drawn;
    drawing += markup(
        R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="{2:.1f}" fill="{3}" fill-opacity=".08" stroke="{3}" stroke-opacity=".6"/>)",
        middle.real(), middle.imag(), radius, plane.colouring.legend[plane.colouring.entries[i]].colour);
  }
  return drawing;
}

Markup names_drawing(const Plane& plane) {
  constexpr std::size_t most_names = 36;
  constexpr std::size_t most_tried = 2000;
  constexpr double line_height = 15;
  struct Box {
    double left, right, middle;
  };
  std::vector<Box> taken;
  const auto is_free = [&](const Box& box) {
    return box.left > 0 && box.right < plane_side &&
           std::ranges::none_of(
               taken,
               [&](const Box& other) {
                 return box.left < other.right + 8 && other.left < box.right + 8 &&
                        std::abs(box.middle - other.middle) < line_height;
               });
  };
  Markup drawing;
  for (std::size_t i = 0; i < std::min(plane.points.size(), most_tried) && taken.size() < most_names; ++i) {
    const PlanePoint pixel = pixel_of(plane.points[i]);
    const std::string name = short_name(plane.names[i]);
    const double x = pixel.real();
    const double width = text_width(name) + 6;
    const bool is_on_right = x + width < plane_side;
    const Box box{is_on_right ? x : x - width, is_on_right ? x + width : x, pixel.imag()};
    if (!is_free(box)) continue;
    taken.push_back(box);
    drawing += markup(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"/><text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)",
        x, box.middle, is_on_right ? x + 6 : x - 6, box.middle + 4, is_on_right ? "start" : "end", name);
  }
  return markup(R"(<g stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke">{}</g>)",
                drawing);
}

}  // namespace

Markup plane_svg(Plane plane, const std::string& title) {
  for (PlanePoint& point : plane.points) point = plane.seen(point);
  // Only the true boundary is a solid line.
  Markup drawing;
  if (plane.is_disk || plane.ring_step > 0)
    drawing += markup(R"(<circle cx="{0}" cy="{0}" r="{1}" fill="#f8f9fb" stroke="{2}"/>)", plane_side / 2,
                      plane_radius, plane.is_disk && plane.zoom == 1 ? "#8b929c" : "none");
  drawing += rings_drawing(plane);
  drawing += edges_drawing(plane);
  drawing += circles_drawing(plane);
  drawing += points_drawing(plane);
  drawing += contours_drawing(plane);
  if (plane.writes_names) drawing += names_drawing(plane);
  const LegendColumn legend(plane.colouring, plane_side + 6, 12);
  drawing += legend.drawing;
  return svg_image(plane_side + 6 + legend.width, plane_side, title, drawing);
}

}  // namespace horo
