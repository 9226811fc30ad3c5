#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include <horo/experiments/report/colours.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

constexpr std::array label_colours{"#1f6fb2", "#e07b00", "#169c78", "#c8382f", "#8a5cc2",
                                   "#8a5a3c", "#de6fb5", "#9aa010", "#2db6d6", "#2b2b2b",
                                   "#8fb8ec", "#f2b66d", "#7fcf7a", "#f0918a", "#c3a8e6",
                                   "#c9a48c", "#7a1f5c", "#dcc820", "#0b5d5d", "#24307f"};
// Dark to light, so that the order survives in grey.
constexpr std::array range_colours{"#3b1466", "#43398a", "#385f97", "#2a829b",
                                   "#20a08f", "#42ba73", "#8ccb4a", "#dcc820"};
constexpr const char* other_colour = "#a9afb7";

std::optional<Colouring> by_range(const std::vector<std::string>& labels) {
  std::vector<double> values;
  for (const std::string& label : labels) {
    const std::optional<double> value = parse_number(label);
    if (!value || !std::isfinite(*value)) return std::nullopt;
    values.push_back(*value);
  }
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  Colouring colouring;
  std::vector<double> ends;
  for (std::size_t i = 0; i < range_colours.size(); ++i) {
    const double end = sorted[(i + 1) * sorted.size() / range_colours.size() - 1];
    if (!ends.empty() && end == ends.back()) continue;
    const double start = ends.empty() ? sorted.front() : *std::ranges::upper_bound(sorted, ends.back());
    colouring.legend.push_back({fmt::format("{:.4g} to {:.4g}", start, end), range_colours.at(i)});
    ends.push_back(end);
  }
  for (const double value : values)
    colouring.entries.push_back(static_cast<int>(std::ranges::lower_bound(ends, value) - ends.begin()));
  return colouring;
}

}  // namespace

const char* colour_number(Index number) { return label_colours.at(number % label_colours.size()); }

Colouring Colouring::of(const std::vector<std::string>& labels, Index points) {
  std::map<std::string, Index> counts;
  for (const std::string& label : labels) ++counts[label];
  counts.erase("");
  if (counts.empty()) return {{{"", colour_number(0)}}, std::vector<int>(points)};
  if (counts.size() > label_colours.size()) {
    if (auto ranges = by_range(labels)) return *ranges;
  }

  std::vector<std::string> shown;
  shown.reserve(counts.size());
  for (const auto& [label, count] : counts) shown.push_back(label);
  std::ranges::stable_sort(shown, std::greater(), [&](const std::string& label) { return counts[label]; });
  shown.resize(std::min(shown.size(), label_colours.size()));
  std::ranges::sort(shown, {},
                    [](const std::string& label) { return std::pair(parse_integer(label), label); });

  Colouring colouring;
  for (const std::string& label : shown)
    colouring.legend.push_back({label, colour_number(std::ssize(colouring.legend))});
  for (const std::string& label : labels)
    colouring.entries.push_back(static_cast<int>(std::ranges::find(shown, label) - shown.begin()));
  if (std::ranges::max(colouring.entries) == std::ssize(shown))
    colouring.legend.push_back({"other", other_colour});
  return colouring;
}

LegendColumn::LegendColumn(const std::vector<LegendEntry>& entries, double x, double y) {
  for (const auto& [name, colour] : entries) {
    if (name.empty()) continue;
    const std::string text = short_name(name, 60);
    drawing += markup(R"(<circle cx="{}" cy="{}" r="5" fill="{}"/><text x="{}" y="{}">{}</text>)", x + 6,
                      y + height + 8, colour, x + 17, y + height + 12, text);
    width = std::max(width, 24 + text_width(text));
    height += 19;
  }
}

std::string short_name(const std::string& name, std::size_t most_bytes) {
  if (name.size() <= most_bytes) return name;
  while (most_bytes > 0 && continues_character(name[most_bytes])) --most_bytes;
  return name.substr(0, most_bytes) + "…";
}

}  // namespace horo
