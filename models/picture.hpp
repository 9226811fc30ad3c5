#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <horo/framework/core/text.hpp>
#include <horo/framework/data/embedding_file.hpp>
#include <horo/framework/data/frame.hpp>
#include <horo/framework/data/image_shape.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

// What a model draws, as data. The report turns it into SVG and HTML.

/// A distribution whose contours are drawn.
struct Density {
  /// Some tens of thousands of draws from it, and its log-density at any points.
  Tensor draws;
  std::function<Tensor(const Tensor&)> log_density;
};

/// What else the points of a scatter can be coloured by.
struct Attributes {
  std::vector<std::string> names = {};
  /// The values of some of them at some points. It may need the model and its data.
  std::function<std::vector<Frame::Cells>(std::span<const Index> attributes, std::span<const Index> points)>
      read = {};
  /// How many of the first are worth a place in the page.
  Index shown = 0;
};

/// Points in the disk if they are hyperbolic, and in the plane otherwise. Higher dimensions are projected.
struct Scatter {
  Embedding points;
  /// One for each point, or none. They give the colours.
  std::vector<std::string> labels = {};
  /// Drawn as geodesics.
  std::vector<Edge> edges = {};
  /// One for each point, or none. Points are labelled with their names, highest first, while there is room.
  std::vector<double> prominence = {};
  /// Whether only distances matter, so that an isometry may centre the points in the disk.
  bool may_move = false;
  /// One for each point, or none: the radius of a circle about it.
  std::vector<double> radii = {};
  std::optional<Density> density = std::nullopt;
  /// Whether it is one of a series, and so is drawn small and is not interactive.
  bool is_small = false;
  /// Whether it is a map. That is centred on its Fréchet mean, and drawn to fill the disk.
  bool is_map = false;
  Attributes attributes = {};
};

/// One line of a chart.
struct Series {
  std::string name;
  std::vector<double> x;
  std::vector<double> y;
  /// The edges of a band around the line, or empty.
  std::vector<double> low = {};
  std::vector<double> high = {};
  /// A guide is a dashed line for reference. With one, both axes are linear.
  enum class Style : std::uint8_t { line, marked_line, dots, guide } style = Style::line;
};

/// Lines on shared axes.
struct Chart {
  std::string x_title;
  std::string y_title;
  std::vector<Series> series = {};
  /// Whether x takes discrete values, each of which gets a tick and a marker.
  bool marks_each_x = false;
};

/// Rows of a table as small images. Rows that are not images become strips, with a stripe for each column.
struct Gallery {
  /// [tiles, columns of the table], from 0 to 1.
  Tensor shades = {};
  ImageShape image;
  /// How many tiles fill the width.
  Index columns = 1;
  /// Empty for a grid; or the x and y of each tile, from -1 to 1, in the unit disk or the square around it.
  std::vector<double> places = {};
  bool in_disk = false;
};

/// One figure or table of a report.
struct Picture {
  /// A drawing is also saved as plots/NAME.svg.
  std::string name;
  std::string title;
  std::string caption;
  /// A table's first row is its header.
  std::variant<Scatter, Chart, Gallery, TextRows> content;
};

}  // namespace horo
