#include <cmath>

#include <fmt/format.h>

#include <horo/experiments/training/progress_text.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {

std::string ProgressText::status(const Progress& progress) const {
  const double to_do = static_cast<double>(progress.last) - progress.done;
  const double seconds_per_unit = seconds() / (progress.done - done_at_start_);
  std::string text = fmt::format("{} {:.0f}/{}", progress.unit, std::ceil(progress.done), progress.last);
  if (std::isfinite(seconds_per_unit) && to_do > 0)
    text += fmt::format("  {} left", duration_text(seconds_per_unit * to_do));
  if (progress.latest == nullptr) return text;
  for (const auto& [name, value] : *progress.latest) {
    if (name != "c" && name != "lr") text += fmt::format("  {} {:.4f}", name, value);
  }
  return text;
}

std::string ProgressText::bar(const Progress& progress) const {
  constexpr int width = 16;
  const int filled = static_cast<int>(width * progress.done / static_cast<double>(progress.last));
  return fmt::format("[{:=<{}}{:<{}}] {}", "", filled, "", width - filled, status(progress));
}

}  // namespace horo
