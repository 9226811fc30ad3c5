#pragma once

#include <optional>
#include <string>
#include <vector>

#include <horo/experiments/report/markup.hpp>
#include <horo/framework/core/index.hpp>
#include <horo/framework/data/frame.hpp>

namespace horo {

/// The colour of the series or label with this number. The first few are colour-blind safe.
const char* colour_number(Index number);

struct LegendEntry {
  std::string name;
  std::string colour;
};

struct Colouring {
  /// The numbers at the ends of a scale. Its steps are even, and rarer numbers lie beyond.
  struct Range {
    double low;
    double high;
  };
  static constexpr int steps_of_scale = 64;

  /// Never empty. Without labels it has one entry, with no name. A scale has its steps, and then "missing".
  std::vector<LegendEntry> legend;
  /// Each point's index in the legend.
  std::vector<std::uint8_t> entries;
  std::optional<Range> range = std::nullopt;
  std::string title = {};

  /// A colour for each label. If there are too many, numbers get a scale, and rare words become "other".
  static Colouring of(const std::vector<std::string>& labels, Index points);
  /// A scale for numbers, and the same for texts.
  static Colouring of_column(std::string title, const Frame::Cells& cells);
};

/// The legend of every scale.
const std::vector<LegendEntry>& scale_legend();

/// A legend as a column of an image, with its top left corner at (x, y).
struct LegendColumn {
  LegendColumn(const std::vector<LegendEntry>& entries, double x, double y);
  /// Under its title, with a bar for a scale.
  LegendColumn(const Colouring& colouring, double x, double y);
  Markup drawing;
  double width = 0;
  double height = 0;
};

/// Cut short for a picture, if it is long.
std::string short_name(const std::string& name, std::size_t most_bytes = 40);

}  // namespace horo
