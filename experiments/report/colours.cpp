#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include <horo/experiments/report/colours.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/cells.hpp>

namespace horo {
namespace {

constexpr std::array label_colours{"#1f6fb2", "#e07b00", "#169c78", "#c8382f", "#8a5cc2",
                                   "#8a5a3c", "#de6fb5", "#9aa010", "#2db6d6", "#2b2b2b",
                                   "#8fb8ec", "#f2b66d", "#7fcf7a", "#f0918a", "#c3a8e6",
                                   "#c9a48c", "#7a1f5c", "#dcc820", "#0b5d5d", "#24307f"};
// Dark to light, so that the order survives in grey.
constexpr std::array scale_colours{0x3b1466U, 0x43398aU, 0x385f97U, 0x2a829bU,
                                   0x20a08fU, 0x42ba73U, 0x8ccb4aU, 0xecd41cU};
constexpr const char* other_colour = "#a9afb7";

// From the 1st to the 99th percentile, so that a few far values do not leave all others in one colour.
Colouring::Range range_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return {0, 0};
  const auto at_rank = [&](Index rank) {
    std::ranges::nth_element(values, values.begin() + rank);
    return values[rank];
  };
  const Index beyond = std::ssize(values) / 100;
  const Colouring::Range most{at_rank(beyond), at_rank(std::ssize(values) - 1 - beyond)};
  const auto [low, high] =
      most.low < most.high ? most : Colouring::Range{std::ranges::min(values), std::ranges::max(values)};
  if (low == high) return {low, high};
  // Values that were scaled and scaled back have 1e-8 in place of 0.
  const double step = std::pow(10, std::floor(std::log10(high - low)) - 3);
  return {std::round(low / step) * step + 0.0, std::round(high / step) * step + 0.0};
}

Colouring on_scale(const std::vector<double>& values) {
  const auto [low, high] = range_of(values);
  Colouring colouring{scale_legend(), {}, Colouring::Range{low, high}};
  for (const double value : values) {
    const double share = high > low ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0;
    colouring.entries.push_back(
        static_cast<std::uint8_t>(std::isnan(value) ? Colouring::steps_of_scale
                                                    : std::lround(share * (Colouring::steps_of_scale - 1))));
  }
  return colouring;
}

std::optional<std::vector<double>> as_numbers(const std::vector<std::string>& labels) {
  std::vector<double> values;
  for (const std::string& label : labels) {
    const std::optional<double> value = MissingValues().among_numbers(label) ? NAN : parse_number(label);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

Markup scale_drawing(const Colouring& colouring, double x, double y) {
  constexpr int step_height = 3;
  constexpr int steps = Colouring::steps_of_scale;
  Markup drawing;
  for (int step = steps; step-- > 0;) {
    // The steps overlap, so that no seam shows between them.
    drawing += markup(R"(<rect x="{}" y="{}" width="14" height="{}" fill="{}"/>)", x,
                      y + (steps - 1 - step) * step_height, step_height + 1, colouring.legend[step].colour);
  }
  for (const double share : {0.0, 0.5, 1.0}) {
    drawing +=
        markup(R"(<text x="{}" y="{}">{:.4g}</text>)", x + 20, y + 5 + (1 - share) * steps * step_height,
               std::lerp(colouring.range->low, colouring.range->high, share));
  }
  if (std::ranges::count(colouring.entries, steps) > 0)
    drawing += LegendColumn({colouring.legend.back()}, x, y + steps * step_height + 12).drawing;
  return drawing;
}

}  // namespace

const char* colour_number(Index number) { return label_colours.at(number % label_colours.size()); }

const std::vector<LegendEntry>& scale_legend() {
  static const std::vector<LegendEntry> legend = [] {
    std::vector<LegendEntry> steps;
    for (std::size_t step = 0; step < Colouring::steps_of_scale; ++step) {
      const double place =
          static_cast<double>(step * (scale_colours.size() - 1)) / (Colouring::steps_of_scale - 1);
      const std::size_t below = std::min(static_cast<std::size_t>(place), scale_colours.size() - 2);
      const auto channel = [&](unsigned shift) {
        return std::lround(std::lerp(scale_colours.at(below) >> shift & 255U,
                                     scale_colours.at(below + 1) >> shift & 255U,
                                     place - static_cast<double>(below)));
      };
      steps.push_back({"", fmt::format("#{:02x}{:02x}{:02x}", channel(16), channel(8), channel(0))});
    }
    steps.push_back({"missing", other_colour});
    return steps;
  }();
  return legend;
}

Colouring Colouring::of_column(std::string title, const Frame::Cells& cells) {
  const auto* texts = std::get_if<std::vector<std::string>>(&cells);
  Colouring colouring =
      texts != nullptr ? of(*texts, std::ssize(*texts)) : on_scale(std::get<Tensor>(cells).to_vector());
  colouring.title = std::move(title);
  return colouring;
}

Colouring Colouring::of(const std::vector<std::string>& labels, Index points) {
  std::map<std::string, Index> counts;
  for (const std::string& label : labels) ++counts[label];
  counts.erase("");
  if (counts.empty()) return {{{"", colour_number(0)}}, std::vector<std::uint8_t>(points)};
  if (counts.size() > label_colours.size()) {
    if (const auto numbers = as_numbers(labels)) return on_scale(*numbers);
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
    colouring.entries.push_back(static_cast<std::uint8_t>(std::ranges::find(shown, label) - shown.begin()));
  if (std::ranges::max(colouring.entries) == std::ssize(shown))
    colouring.legend.push_back({counts.size() > shown.size() ? "other" : "none", other_colour});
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

LegendColumn::LegendColumn(const Colouring& colouring, double x, double y) {
  const std::string title = short_name(colouring.title);
  if (!title.empty()) {
    drawing = markup(R"(<text x="{}" y="{}" font-weight="bold">{}</text>)", x, y + 12, title);
    height = 24;
  }
  const LegendColumn labels(colouring.legend, x, y + height);
  drawing += colouring.range ? scale_drawing(colouring, x, y + height) : labels.drawing;
  width = std::max(1.1 * text_width(title), colouring.range ? 90 : labels.width);
}

std::string short_name(const std::string& name, std::size_t most_bytes) {
  if (name.size() <= most_bytes) return name;
  while (most_bytes > 0 && continues_character(name[most_bytes])) --most_bytes;
  return name.substr(0, most_bytes) + "…";
}

}  // namespace horo
