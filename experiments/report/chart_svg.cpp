#include <algorithm>
#include <cmath>
#include <set>

#include <horo/experiments/report/chart_svg.hpp>
#include <horo/experiments/report/colours.hpp>

namespace horo {
namespace {

constexpr double chart_left = 66;
constexpr double chart_right = 420;
constexpr double chart_top = 14;
constexpr double chart_bottom = 250;

// From values to pixels along one axis.
class Scale {
 public:
  Scale(const std::vector<double>& values, double ratio_for_log, double first_pixel, double last_pixel)
      : first_pixel_(first_pixel), last_pixel_(last_pixel) {
    const auto [low, high] = values.empty() ? std::ranges::minmax({0.0, 1.0}) : std::ranges::minmax(values);
    is_log_ = low > 0 && high >= ratio_for_log * low;
    is_whole_ = std::ranges::all_of(values, [](double value) { return value == std::round(value); });
    const double span = stretched(high) - stretched(low);
    const double margin =
        span > 1e-9 * std::abs(stretched(high)) ? 0.04 * span : std::max(1e-3, 0.1 * std::abs(high));
    low_ = stretched(low) - margin;
    high_ = stretched(high) + margin;
  }

  double operator()(double value) const {
    return first_pixel_ + (last_pixel_ - first_pixel_) * (stretched(value) - low_) / (high_ - low_);
  }

  std::vector<double> ticks() const {
    constexpr double most_ticks = 7;
    const double rough = std::max((high_ - low_) / most_ticks, is_log_ || is_whole_ ? 1.0 : 0.0);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    std::vector<double> ticks;
    for (auto i = std::llround(std::ceil(low_ / step)); static_cast<double>(i) * step <= high_; ++i)
      ticks.push_back(is_log_ ? std::pow(10, static_cast<double>(i) * step) : static_cast<double>(i) * step);
    for (double& tick : ticks) tick += 0.0;  // so that none reads "-0"
    return ticks;
  }

 private:
  double stretched(double value) const { return is_log_ ? std::log10(value) : value; }

  double first_pixel_;
  double last_pixel_;
  double low_;
  double high_;
  bool is_log_;
  bool is_whole_;
};

Markup axes_drawing(const Chart& chart, const Scale& x, const Scale& y, const std::vector<double>& x_ticks) {
  Markup drawing;
  for (const double tick : y.ticks()) {
    drawing += markup(
        R"(<path d="M{0} {1:.1f}H{2}" stroke="#e4e7eb"/><text x="{3}" y="{4:.1f}" text-anchor="end">{5:g}</text>)",
        chart_left, y(tick), chart_right, chart_left - 6, y(tick) + 4, tick);
  }
  double free_from = 0;
  for (const double tick : x_ticks) {
    const std::string text = fmt::format("{:g}", tick);
    if (x(tick) - text_width(text) / 2 < free_from) continue;
    free_from = x(tick) + text_width(text) / 2 + 4;
    drawing += markup(
        R"(<path d="M{0:.1f} {1}v4" stroke="#555"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
        x(tick), chart_bottom, chart_bottom + 17, text);
  }
  drawing += markup(R"(<path d="M{} {}V{}H{}" fill="none" stroke="#555"/>)", chart_left, chart_top,
                    chart_bottom, chart_right);
  drawing += markup(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", (chart_left + chart_right) / 2,
                    chart_bottom + 36, chart.x_title);
  drawing += markup(R"svg(<text transform="translate(13 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
                    (chart_top + chart_bottom) / 2, chart.y_title);
  return drawing;
}

Markup series_drawing(const Series& series, const char* colour, bool has_markers, const Scale& x,
                      const Scale& y) {
  const auto corner = [&](std::size_t i, const std::vector<double>& heights) {
    return fmt::format("{:.1f},{:.1f} ", x(series.x[i]), y(heights[i]));
  };
  std::string line;
  std::string band;
  Markup drawing;
  for (std::size_t i = 0; i < series.x.size(); ++i) line += corner(i, series.y);
  for (std::size_t i = 0; i < series.low.size(); ++i) band += corner(i, series.low);
  for (std::size_t i = series.high.size(); i-- > 0;) band += corner(i, series.high);
  if (!band.empty()) drawing += markup(R"(<polygon points="{}" fill="{}" opacity=".18"/>)", band, colour);
  const bool are_dots = series.style == Series::Style::dots;
  if (!are_dots) {
    drawing += markup(
        R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="1.8" stroke-linejoin="round" stroke-dasharray="{}"/>)",
        line, colour, series.style == Series::Style::guide ? "4" : "none");
  }
  has_markers = has_markers || are_dots || series.style == Series::Style::marked_line || series.x.size() == 1;
  for (std::size_t i = 0; i < series.x.size() && has_markers; ++i)
    drawing += markup(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" opacity="{}"/>)", x(series.x[i]),
                      y(series.y[i]), are_dots ? 2.2 : 3.2, colour, are_dots ? 0.5 : 1);
  return drawing;
}

}  // namespace

Markup chart_svg(const Chart& chart, const std::string& title) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Series& series : chart.series) {
    xs.insert(xs.end(), series.x.begin(), series.x.end());
    for (const auto* heights : {&series.y, &series.low, &series.high})
      ys.insert(ys.end(), heights->begin(), heights->end());
  }
  const Scale x(xs, chart.marks_each_x ? 10 : INFINITY, chart_left, chart_right);
  const bool has_guide = std::ranges::count(chart.series, Series::Style::guide, &Series::style) > 0;
  const Scale y(ys, has_guide ? INFINITY : 100, chart_bottom, chart_top);
  const std::set<double> distinct(xs.begin(), xs.end());
  Markup drawing = axes_drawing(
      chart, x, y, chart.marks_each_x ? std::vector(distinct.begin(), distinct.end()) : x.ticks());

  std::vector<LegendEntry> entries;
  for (const Series& series : chart.series) {
    const char* colour = series.style == Series::Style::guide ? "#888" : colour_number(std::ssize(entries));
    drawing += series_drawing(series, colour, chart.marks_each_x, x, y);
    entries.push_back({series.name, colour});
  }
  const LegendColumn legend(entries, chart_right + 12, chart_top);
  drawing += legend.drawing;
  return svg_image(chart_right + 16 + legend.width,
                   std::max(chart_bottom + 46, legend.height + 2 * chart_top), title, drawing);
}

}  // namespace horo
