#include <algorithm>
#include <cmath>

#include <horo/framework/core/random.hpp>
#include <horo/framework/data/features/column_sample.hpp>

namespace horo {

ColumnSample::ColumnSample(const FeatureMatrix& features, std::span<const Index> rows)
    : sorted_(features.width()) {
  constexpr Index most_elements = 4'000'000;
  const Index count = std::clamp<Index>(most_elements / (features.width() + 1), 100, 20'000);
  features.for_each_row(Random(0, "columns").subset_of(rows, count), [&](const auto& values, Index /*row*/) {
    for (std::size_t j = 0; j < values.size(); ++j) sorted_[j].push_back(static_cast<double>(values[j]));
  });
  for (std::vector<double>& column : sorted_) std::ranges::sort(column);
}

double ColumnSample::quantile(Index column, double fraction) const {
  const std::vector<double>& values = sorted_[column];
  const double place = fraction * static_cast<double>(values.size() - 1);
  return std::lerp(values[std::llround(std::floor(place))], values[std::llround(std::ceil(place))],
                   place - std::floor(place));
}

bool ColumnSample::has_two_values_at_most(Index column) const {
  const std::vector<double>& values = sorted_[column];
  const auto second = std::ranges::upper_bound(values, values.front());
  return second == values.end() || *second == values.back();
}

Tensor range_of_columns(const FeatureMatrix& features, std::span<const Index> rows) {
  const Index width = features.width();
  std::vector<double> ends(width, INFINITY);
  ends.resize(2 * width, -INFINITY);
  features.for_each_row(rows, [&](const auto& values, Index /*row*/) {
    for (Index j = 0; j < width; ++j) {
      ends[j] = std::min<double>(ends[j], values[j]);
      ends[width + j] = std::max<double>(ends[width + j], values[j]);
    }
  });
  return {{2, width}, ends};
}

}  // namespace horo
