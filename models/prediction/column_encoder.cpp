#include <cmath>

#include <fmt/format.h>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/features/column_sample.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/columns.hpp>
#include <horo/models/prediction/column_encoder.hpp>

namespace horo {
namespace {

using Bin = PiecewiseLinear::Bin;
using FeatureColumn = TableSchema::FeatureColumn;

bool is_wanted(const TableDataset& data, const Options& model, const Options& source) {
  constexpr Index most_alike_columns = 32;
  if (model.text("encode_columns") != "auto") return model.text("encode_columns") == "always";
  if (data.encoding.has_unlike_columns || !data.samples.codes.empty()) return true;
  return !data.encoding.image && source.has("scale") && source.text("scale") == "auto" &&
         data.samples.matrix().width() <= most_alike_columns;
}

// Adds a column's bins, and returns the sum of their features' variances.
double add_bins(const ColumnSample& sample, Index column, Index count, std::vector<Bin>& bins) {
  // Against the column's own deviation. Higher ones let the first layer fit noise.
  constexpr double relative_height = 0.3;
  const std::vector<double>& values = sample[column];
  const double deviation = standard_deviation(values);
  double variances = 0;
  double low = values.front();
  for (Index k = 1; k <= count; ++k) {
    const double high = sample.quantile(column, static_cast<double>(k) / static_cast<double>(count));
    if (high - low <= 1e-4 * deviation) continue;
    std::vector<double> fractions;
    fractions.reserve(values.size());
    for (const double value : values) fractions.push_back(std::clamp((value - low) / (high - low), 0.0, 1.0));
    bins.push_back({column, low, high, relative_height * deviation, mean_of(fractions)});
    variances += std::pow(bins.back().height * standard_deviation(fractions), 2);
    low = high;
  }
  return variances;
}

}  // namespace

std::vector<Option> ColumnEncoder::options() {
  return {{"encode_columns", type::choice({"auto", "always", "never"}), "never",
           "Whether bins, learned factors and vectors for categories come before the layers. auto says so "
           "for columns in unlike units, and for up to 32 others."},
          {"bins", type::integer(0, 1000), "16",
           "The most bins of a numeric column. A small or wide table gets fewer."},
          {"column_penalty", type::non_negative(), "0",
           "The weight of an L1 penalty on the factors of the columns, which mutes useless ones, and an L2 "
           "penalty on the vectors of categories. It is divided by the square root of the training rows."},
          {"category_dim", type::integer(1, 1000), "8",
           "The dimension of a category's vector, in a column of over 100."}};
}

Archive ColumnEncoder::fit(const TableDataset& data, const Options& model, const Options& source,
                           const Log& log) {
  constexpr Index fewest_rows_in_bin = 10;
  constexpr Index most_bins = 2000;
  if (!is_wanted(data, model, source)) return {};
  const ColumnSample sample(data.samples.matrix(), data.split.train);
  std::vector<Index> binned;
  for (const FeatureColumn& column : data.encoding.schema.feature_columns()) {
    for (Index j = column.first; j < column.end && column.kind != FeatureColumn::Kind::category; ++j) {
      if (!sample.has_two_values_at_most(j)) binned.push_back(j);
    }
  }
  const Index count = std::min({model.integer("bins"), std::ssize(data.split.train) / fewest_rows_in_bin,
                                most_bins / (std::ssize(binned) + 1)});
  std::vector<Bin> bins;
  double added = 0;
  for (const Index column : binned) added += count > 1 ? add_bins(sample, column, count, bins) : 0;
  double own = 0;
  for (Index j = 0; j < sample.columns(); ++j) own += std::pow(standard_deviation(sample[j]), 2);

  Archive fitted;
  // It keeps the length of a row that data.radius gave.
  fitted.put_number("factor", added > 0 ? std::sqrt(own / (own + added)) : 1);
  std::vector<double> table;
  for (const Bin& bin : bins)
    table.insert(table.end(), {static_cast<double>(bin.column), bin.low, bin.high, bin.height, bin.centre});
  if (!bins.empty()) fitted.put("bins", Tensor({std::ssize(bins), 5}, table));
  log.note(fmt::format(
      "the layers take the features{}{}, with a learned factor for each column (model.encode_columns)",
      bins.empty() ? "" : fmt::format(" and up to {} bins of each numeric one", count),
      data.samples.codes.empty() ? "" : ", and a learned vector for each of many categories"));
  return fitted;
}

ColumnEncoder::ColumnEncoder(const LayerContext& context, const Archive& fitted, const TableSchema& schema,
                             const Options& model)
    : Layer(context) {
  constexpr double rate_of_factors = 10;
  constexpr double spread_of_vectors = 0.01;
  std::vector<Index> groups;
  Index categories = 0;
  for (const FeatureColumn& column : schema.feature_columns()) {
    groups.resize(column.end, groups.empty() ? 0 : groups.back() + 1);
    if (column.codes > 0) first_rows_.push_back(categories);
    categories += column.codes;
  }
  std::vector<Bin> bins;
  const std::vector<double> table =
      fitted.has("bins") ? fitted.tensor("bins").to_vector() : std::vector<double>();
  for (std::size_t i = 0; i + 4 < table.size(); i += 5) {
    bins.push_back({static_cast<Index>(table[i]), table[i + 1], table[i + 2], table[i + 3], table[i + 4]});
    groups.push_back(groups.at(bins.back().column));
  }
  layers_ = &add_child("layers", std::make_unique<Sequential>(context));
  if (!bins.empty()) layers_->add<PiecewiseLinear>(bins);
  layers_->add<ColumnScale>(groups, rate_of_factors, fitted.number("factor"));
  const Index dim = model.integer("category_dim");
  gives({layers_->output().dim + std::ssize(first_rows_) * dim});
  if (categories == 0) return;
  LayerContext of_codes = context.taking({1});
  of_codes.manifold = euclidean();
  categories_ = &add_child("categories",
                           std::make_unique<EmbeddingTable>(of_codes, categories, dim, spread_of_vectors));
}

Tensor ColumnEncoder::forward(const Tensor& x, const Pass& pass) {
  return pad(layers_->forward(x, pass), -1, 0, output().dim - layers_->output().dim);
}

Tensor ColumnEncoder::penalty() const {
  constexpr double weight_of_vectors = 5;
  Tensor of_factors = sum(abs(dynamic_cast<const ColumnScale&>(layers_->back()).factors()));
  if (categories_ == nullptr) return of_factors;
  return of_factors + weight_of_vectors * sum(square(categories_->points().on(nullptr)));
}

Tensor ColumnEncoder::encode(const Tensor& features, const std::vector<std::vector<std::int32_t>>& codes,
                             std::span<const Index> rows, const Pass& pass) {
  Tensor encoded = layers_->forward(features, pass);
  if (categories_ == nullptr) return encoded;
  std::vector<Index> items;
  for (const Index row : rows) {
    for (std::size_t k = 0; k < first_rows_.size(); ++k) items.push_back(first_rows_[k] + codes[k][row]);
  }
  const Tensor vectors =
      reshape(categories_->lookup(items).on(nullptr), {encoded.rows(), output().dim - encoded.width()});
  return concatenate({encoded, vectors}, 1);
}

}  // namespace horo
