#pragma once

#include <string>
#include <vector>

#include <horo/experiments/report/markup.hpp>
#include <horo/framework/core/index.hpp>

namespace horo {

/// The colour of the series or label with this number. The first few are colour-blind safe.
const char* colour_number(Index number);

struct LegendEntry {
  std::string name;
  std::string colour;
};

struct Colouring {
  /// Never empty. Without labels it has one entry, with no name.
  std::vector<LegendEntry> legend;
  /// Each point's index in the legend.
  std::vector<int> entries;

  /// A colour for each label. If there are too many, numbers are binned, and rare words become "other".
  static Colouring of(const std::vector<std::string>& labels, Index points);
};

/// A legend as a column of an image, with its top left corner at (x, y).
struct LegendColumn {
  LegendColumn(const std::vector<LegendEntry>& entries, double x, double y);
  Markup drawing;
  double width = 0;
  double height = 0;
};

/// Cut short for a picture, if it is long.
std::string short_name(const std::string& name, std::size_t most_bytes = 40);

}  // namespace horo
