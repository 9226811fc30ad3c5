#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/word_encoder.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/data/tables/table_scaling.hpp>

namespace horo {
namespace {

using Method = Scaler::Method;

// Pixels, spectra and ratings: no column that often varies has a far smaller range than the widest.
bool share_a_unit(const ColumnSample& sample) {
  constexpr double most_ratio = 8;
  double widest = 0;
  double narrowest = INFINITY;
  for (Index j = 0; j < sample.columns(); ++j) {
    const double range = sample[j].back() - sample[j].front();
    widest = std::max(widest, range);
    if (sample.quantile(j, 0.9) > sample.quantile(j, 0.1)) narrowest = std::min(narrowest, range);
  }
  return std::isfinite(narrowest) && widest <= most_ratio * narrowest;
}

// Counts of words or genes: hundreds of columns, mostly 0. Dummies beside an income are not, since that one
// column has nearly all of the variance.
bool are_sparse_counts(const ColumnSample& sample) {
  constexpr Index fewest_columns = 200;
  constexpr double least_zeros = 0.7;
  constexpr double most_variance_in_one = 0.9;
  std::vector<double> zeros;
  std::vector<double> variances;
  for (Index j = 0; j < sample.columns(); ++j) {
    zeros.push_back(static_cast<double>(std::ranges::count(sample[j], 0)) /
                    static_cast<double>(sample[j].size()));
    variances.push_back(std::pow(standard_deviation(sample[j]), 2));
  }
  return sample.columns() >= fewest_columns && mean_of(zeros) >= least_zeros &&
         std::ranges::max(variances) <=
             most_variance_in_one * mean_of(variances) * static_cast<double>(sample.columns());
}

Method chosen_method(const TableDataset& dataset, const DataContext& context) {
  constexpr Index fewest_alike_columns = 16;
  const TableSchema& schema = dataset.encoding.schema;
  if (dataset.encoding.image) return Method::shared;
  if (schema.cell_rules().is_strict) return Method::standard;
  const Method by_column = context.takes_quantile_scaling ? Method::mixed_quantile : Method::mixed;
  const FeatureMatrix features = dataset.samples.matrix();
  if (features.width() < fewest_alike_columns || schema.has_categories() ||
      std::ssize(schema.feature_columns()) < features.width())
    return by_column;
  const ColumnSample sample(features, dataset.split.train);
  const bool are_sparse = are_sparse_counts(sample);
  if (!are_sparse && !share_a_unit(sample)) return by_column;
  context.log.note(fmt::format("the columns {}, and are scaled by one factor (data.scale)",
                               are_sparse ? "are sparse" : "seem to share a unit"));
  return Method::shared;
}

Method method_of(const TableDataset& dataset, const Options& data, const DataContext& context) {
  const std::string name = data.has("scale") ? data.text("scale") : "none";
  if (name == "auto") return chosen_method(dataset, context);
  if (name == "quantile" && !context.takes_quantile_scaling) {
    throw InputError(
        "{}: received quantile, expected a linear scaling for this model: auto, standard, robust, shared or "
        "none",
        data.where("scale"));
  }
  return name == "standard"   ? Method::standard
         : name == "shared"   ? Method::shared
         : name == "robust"   ? Method::robust
         : name == "quantile" ? Method::quantile
                              : Method::none;
}

// Sparse rows are scaled as they are gathered.
void scale_rows(Samples& samples, const Scaler& scaler, const DataContext& context) {
  if (!samples.sparse) {
    samples.features = scaler.apply(samples.features, context.dtype);
    return;
  }
  samples.sparse = FeatureMatrix(
      samples.rows(), samples.sparse->width(),
      [raw = *samples.sparse, held = std::make_shared<const Scaler>(scaler),
       dtype = context.dtype](std::span<const Index> rows) { return held->apply(raw.gather(rows), dtype); });
  if (!context.takes_sparse_rows) samples.make_dense();
}

}  // namespace

void fit_scaling(TableDataset& dataset, const Options& data, const DataContext& context) {
  TableEncoding& encoding = dataset.encoding;
  const Method method = method_of(dataset, data, context);
  const Index width = dataset.samples.matrix().width();
  encoding.scaler = Scaler(dataset.samples.matrix(), dataset.split.train, method,
                           data.has("radius") ? data.number("radius") : 1);
  encoding.range = range_of_columns(dataset.samples.matrix(), dataset.split.train);
  encoding.has_unlike_columns = method == Method::mixed || method == Method::mixed_quantile;
  if (method == Method::shared && data.text("scale") == "auto" && !encoding.image) {
    std::vector<Index> constant = indices(width);
    std::erase_if(constant, [&](Index j) { return encoding.range.at(j) < encoding.range.at(width + j); });
    encoding.scaler.leave_out(constant);
  }
  scale_rows(dataset.samples, encoding.scaler, context);

  const std::vector<std::string> names = encoding.schema.feature_names();
  if (encoding.has_unlike_columns) {
    const std::vector<std::string> skewed = picked(names, encoding.scaler.quantile_columns());
    context.log.note(fmt::format(
        "each column is scaled by itself (data.scale){}",
        skewed.empty() ? "" : ", and those with a long tail by their quantiles: " + listed(skewed, 8)));
  }
  if (const std::vector<Index> constant = encoding.scaler.constant_columns(); !constant.empty())
    context.log.note("constant in the training rows, and left out: " + listed(picked(names, constant), 6));
}

void scale_new_rows(Samples& samples, const TableEncoding& encoding, const DataContext& context) {
  // Networks overflow float32 on such a value, and no meaningful input comes near it.
  constexpr double largest_scaled = 1e12;
  warn_of_far_rows(samples, encoding, context.log);
  scale_rows(samples, encoding.scaler, context);
  samples.matrix().for_each_row(indices(samples.rows()), [&](const auto& values, Index row) {
    const auto beyond =
        std::ranges::find_if(values, [](double value) { return !(std::abs(value) <= largest_scaled); });
    if (beyond == values.end()) return;
    throw InputError(
        "{}: row {}, {}: received a value that scales to {:g}, expected one within {:g} like those of the "
        "training file",
        samples.path.string(), row + 1, excerpt(encoding.schema.feature_names()[beyond - values.begin()]),
        *beyond, largest_scaled);
  });
}

std::vector<Option> scaling_options() {
  return {
      {"scale", type::choice({"auto", "standard", "robust", "quantile", "shared", "none"}), "auto",
       "standard gives each column the same deviation, robust the same interquartile range, and quantile a "
       "normal "
       "distribution; shared gives all one factor. auto chooses from the data."},
      {"radius", type::positive(), "2",
       "The root mean squared length of a scaled row, and so its distance from the origin after exp_map."},
  };
}

}  // namespace horo
