#include <cmath>
#include <numbers>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/backend/cpu/special.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/features/column_sample.hpp>
#include <horo/framework/data/features/scaler.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// The mean over `rows` of term(value, column), for each column.
template <class Term>
std::vector<double> column_means(const FeatureMatrix& features, std::span<const Index> rows,
                                 const Term& term) {
  std::vector<double> means(features.width());
  features.for_each_row(rows, [&](const auto& values, Index /*row*/) {
    for (Index j = 0; j < std::ssize(values); ++j) means[j] += term(values[j], j);
  });
  for (double& mean : means) mean /= static_cast<double>(rows.size());
  return means;
}

double normal_quantile(double probability) {
  constexpr double widest = 9;
  const auto rising = [](double x) { return std::erfc((widest - x) / std::numbers::sqrt2) / 2; };
  return kernels::first_reaching(rising, probability, 2 * widest) - widest;
}

}  // namespace

// The points are evenly spaced on the normal side, so that the tails get their share. Equal values go to the
// middle of their ranks.
Scaler::QuantileMap Scaler::QuantileMap::of(Index column, std::span<const double> sorted, double deviation) {
  constexpr int steps_each_way = 32;
  constexpr double step = 0.125;
  const auto count = static_cast<double>(sorted.size());
  QuantileMap map{column, {}, {}};
  for (int i = -steps_each_way; i <= steps_each_way; ++i) {
    const double rank = count * std::erfc(-i * step / std::numbers::sqrt2) / 2;
    const double value = sorted[static_cast<std::size_t>(std::min(rank, count - 1))];
    if (!map.from.empty() && value == map.from.back()) continue;
    const auto equal = std::ranges::equal_range(sorted, value);
    const auto middle =
        static_cast<double>((equal.begin() - sorted.begin()) + (equal.end() - sorted.begin())) / 2;
    map.from.push_back(value);
    map.to.push_back(deviation * normal_quantile(middle / count));
  }
  return map;
}

double Scaler::QuantileMap::operator()(double value) const {
  const std::size_t next = std::ranges::upper_bound(from, value) - from.begin();
  if (next == 0) return to.front() + (value - from.front());
  if (next == from.size()) return to.back() + (value - from.back());
  return std::lerp(to[next - 1], to[next], (value - from[next - 1]) / (from[next] - from[next - 1]));
}

std::vector<double> Scaler::fit_units(const FeatureMatrix& features, std::span<const Index> rows,
                                      Method method, std::vector<double>& variances) {
  constexpr double normal_interquartile_range = 1.349;
  const ColumnSample sample(features, rows);
  // A little beyond the extreme of a normal sample of this size.
  const double most_deviations = std::max(3.5, std::sqrt(2 * std::log(sample[0].size())) + 0.25);
  const std::vector<double> ends = range_of_columns(features, rows).to_vector();
  std::vector<double> units(features.width());
  for (Index j = 0; j < features.width(); ++j) {
    if (variances[j] == 0) continue;
    const double range = ends[features.width() + j] - ends[j];
    if (method == Method::robust) {
      const double spread =
          (sample.quantile(j, 0.75) - sample.quantile(j, 0.25)) / normal_interquartile_range;
      centres_[j] = sample.quantile(j, 0.5);
      units[j] = spread > 0 ? spread : range;
      variances[j] = units[j] * units[j];
      continue;
    }
    units[j] = sample.has_two_values_at_most(j) ? range : std::sqrt(variances[j]);
    if (sample.has_two_values_at_most(j) || method == Method::mixed ||
        (method == Method::mixed_quantile &&
         std::max(centres_[j] - sample[j].front(), sample[j].back() - centres_[j]) <=
             most_deviations * units[j]))
      continue;
    std::vector<double> mapped(sample[j].size());
    std::ranges::transform(sample[j], mapped.begin(),
                           maps_.emplace_back(QuantileMap::of(j, sample[j], units[j])));
    centres_[j] = mean_of(mapped);
    variances[j] = std::pow(standard_deviation(mapped), 2);
  }
  return units;
}

Scaler::Scaler(const FeatureMatrix& features, std::span<const Index> rows, Method method, double radius)
    : centres_(features.width(), 0.0), factors_(features.width(), 1.0) {
  if (method == Method::none) return;
  // Measured from the first row, so that a constant column has a variance of exactly zero.
  centres_ = features.gather(rows.first(1)).to_vector();
  const auto offset = [&](double value, Index j) { return value - centres_[j]; };
  std::ranges::transform(centres_, column_means(features, rows, offset), centres_.begin(), std::plus{});
  std::vector<double> variances = column_means(
      features, rows, [&](double value, Index j) { return offset(value, j) * offset(value, j); });

  const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
  if (!std::isfinite(total))
    throw InputError("received features whose squares overflow, expected values below 1e150");
  if (total == 0) throw InputError("every feature is constant in the training rows, expected some to vary");
  if (method != Method::standard && method != Method::shared) {
    const std::vector<double> units = fit_units(features, rows, method, variances);
    double squared_length = 0;
    for (Index j = 0; j < features.width(); ++j)
      squared_length += units[j] > 0 ? variances[j] / (units[j] * units[j]) : 0;
    for (Index j = 0; j < features.width(); ++j)
      factors_[j] = units[j] > 0 ? radius / (units[j] * std::sqrt(squared_length)) : 0;
    return;
  }
  const auto varying = static_cast<double>(std::ssize(variances) - std::ranges::count(variances, 0.0));
  for (Index j = 0; j < features.width(); ++j) {
    const double squared_length = method == Method::shared ? total : variances[j] * varying;
    factors_[j] = squared_length > 0 ? radius / std::sqrt(squared_length) : 0;
  }
}

Tensor Scaler::apply(const Tensor& features, DType dtype) const {
  const Index width = features.width();
  if (width != std::ssize(centres_))
    throw InputError("received {} features, expected {}", width, centres_.size());
  Tensor scaled = features.dtype() == dtype ? features : Tensor::empty(features.shape(), dtype);
  dispatch(features.dtype(), [&]<class From>() {
    dispatch(dtype, [&]<class To>() {
      parallel_for(features.rows(), rows_per_task(width), [&](Index begin, Index end) {
        const From* in = features.data<From>();
        To* out = scaled.data<To>();
        const auto scaled_value = [&](double value, Index j) {
          return static_cast<To>((value - centres_[j]) * factors_[j]);
        };
        std::vector<double> mapped(maps_.size());
        for (Index row = begin; row < end; ++row) {
          // First, since `out` may be `in`.
          for (std::size_t k = 0; k < maps_.size(); ++k)
            mapped[k] = maps_[k](static_cast<double>(in[row * width + maps_[k].column]));
          for (Index j = 0; j < width; ++j)
            out[row * width + j] = scaled_value(static_cast<double>(in[row * width + j]), j);
          for (std::size_t k = 0; k < maps_.size(); ++k)
            out[row * width + maps_[k].column] = scaled_value(mapped[k], maps_[k].column);
        }
      });
    });
  });
  return scaled;
}

Tensor Scaler::invert(const Tensor& scaled) const {
  const Tensor rows = cast(scaled, DType::float64) * units() + centres();
  for (const QuantileMap& map : maps_) {
    const QuantileMap inverse{map.column, map.to, map.from};
    for (Index place = map.column; place < rows.size(); place += rows.width())
      rows.set(place, inverse(rows.at(place)));
  }
  return rows;
}

Tensor Scaler::without_quantiles(const Tensor& scaled) const {
  if (maps_.empty()) return scaled;
  Scaler linear = *this;
  linear.maps_.clear();
  for (const QuantileMap& map : maps_) linear.centres_[map.column] = map.from[map.from.size() / 2];
  return linear.apply(invert(scaled), scaled.dtype());
}

Tensor Scaler::units() const {
  std::vector<double> inverses = factors_;
  for (double& factor : inverses) factor = factor == 0 ? 0 : 1 / factor;
  return {{std::ssize(inverses)}, inverses};
}

std::vector<Index> Scaler::constant_columns() const {
  std::vector<Index> columns = indices(std::ssize(factors_));
  std::erase_if(columns, [&](Index j) { return factors_[j] != 0; });
  return columns;
}

std::vector<Index> Scaler::quantile_columns() const {
  std::vector<Index> columns(maps_.size());
  std::ranges::transform(maps_, columns.begin(), &QuantileMap::column);
  return columns;
}

void Scaler::leave_out(std::span<const Index> columns) {
  for (const Index j : columns) factors_.at(j) = 0;
}

Archive Scaler::save() const {
  Archive archive;
  archive.put("centres", centres());
  archive.put("factors", Tensor({std::ssize(factors_)}, factors_));
  for (const QuantileMap& map : maps_) {
    archive.put(fmt::format("quantiles.{}", map.column), Tensor({std::ssize(map.from)}, map.from));
    archive.put(fmt::format("normal.{}", map.column), Tensor({std::ssize(map.to)}, map.to));
  }
  return archive;
}

Scaler Scaler::load(const Archive& archive) {
  Scaler scaler;
  scaler.centres_ = archive.tensor("centres").to_vector();
  scaler.factors_ = archive.tensor("factors").to_vector();
  for (Index j = 0; j < std::ssize(scaler.factors_); ++j) {
    if (const std::string name = fmt::format("quantiles.{}", j); archive.has(name))
      scaler.maps_.push_back(
          {j, archive.tensor(name).to_vector(), archive.tensor(fmt::format("normal.{}", j)).to_vector()});
  }
  return scaler;
}

}  // namespace horo
