// How TableSchema turns a table's cells into features, and back.
#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/imputer.hpp>
#include <horo/framework/data/tables/raw_table.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// Holds one value for each cell, and makes the features of rows as they are needed.
struct EncodedRows {
  struct Words {
    WordEncoderPtr encoder;
    std::vector<std::int32_t> codes;
    std::vector<double> values;
    Index first_feature;
  };

  FeatureMatrix numbers;
  std::vector<Imputer> imputers;
  Index width;
  std::vector<Words> words = {};

  Tensor gather(std::span<const Index> rows) const {
    const DeviceScope on_cpu(Device::cpu);
    const Tensor given = numbers.gather(rows);
    const Tensor wide = cast(given, DType::float64);
    const Tensor features = Tensor::zeros({std::ssize(rows), width}, DType::float64);
    const auto* in = wide.data<const double>();
    auto* out = features.data<double>();
    for (const Index row : rows) {
      double* next = out;
      for (const Imputer& imputer : imputers) {
        imputer.encode(*in++, next);
        next += imputer.width();
      }
      for (const Words& each : words)
        each.encoder->encode(each.values[each.codes[row]], out + each.first_feature);
      out += width;
    }
    return cast(features, given.dtype());
  }
};

// For each numeric column, how many of its cells are gaps.
std::vector<Index> count_gaps(const Samples& raw) {
  std::vector<Index> gaps(raw.matrix().width());
  if (raw.sparse) return gaps;
  dispatch(raw.features.dtype(), [&]<class T>() {
    const T* cell = raw.features.data<const T>();
    for (Index row = 0; row < raw.rows(); ++row) {
      for (Index& count : gaps) count += std::isnan(*cell++) ? 1 : 0;
    }
  });
  return gaps;
}

}  // namespace

Imputer TableSchema::imputer_of(Index numeric_column) const {
  return imputers_.defined() ? imputer_in(imputers_, numeric_column) : Imputer();
}

void TableSchema::fit(const RawTable& table, std::span<const Index> rows, const Log& log) {
  const Samples& raw = table.samples;
  if (rules_ && !raw.sparse && raw.features.width() > 0)
    imputers_ = imputers_as_tensor(fit_imputers(raw.features, rows));
  std::vector<std::string> with_gaps;
  const std::vector<Index> gaps = count_gaps(raw);
  auto count = gaps.begin();
  std::vector<std::string> numeric;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].role != Role::number) continue;
    numeric.push_back(name_of_column(j));
    if (*count++ > 0)
      with_gaps.push_back(fmt::format("{} ({})", numeric.back(), fmt::group_digits(count[-1])));
  }
  if (!numeric.empty())
    log.note(fmt::format("{} of numbers: {}", counted(std::ssize(numeric), "column"), listed(numeric, 12)));
  if (!with_gaps.empty())
    log.note("gaps are filled with the training median, and marked: " + listed(with_gaps, 12));

  for (const auto& [j, words] : table.words) {
    Column& column = columns_[j];
    if (!column.has_encoder()) continue;
    const auto fit_encoder = column.role == Role::boolean ? fit_booleans
                             : column.role == Role::date  ? fit_dates
                                                          : fit_categories;
    if (!column.encoder) column.encoder = fit_encoder(table.column(j, cell_rules()), rows);
    if (column.encoder) {
      log.note(fmt::format("{} holds {}", words.title, column.encoder->description()));
      continue;
    }
    column.role = Role::ignored;
    log.note(fmt::format("{} is constant in the training rows or has only rare values, and is left out",
                         words.title));
  }
  if (std::ranges::none_of(columns_, &Column::is_input))
    throw InputError("{} has no feature columns, expected at least one", raw.path.string());
}

Samples TableSchema::encode(RawTable table, const Log& log) const {
  Samples samples = std::move(table.samples);
  table.samples.path = samples.path;
  const std::vector<FeatureColumn> features = feature_columns();
  if (features.empty()) return samples;
  const auto rows = std::make_shared<EncodedRows>(EncodedRows{samples.matrix(), {}, features.back().end});
  const std::vector<Index> gaps = count_gaps(samples);
  std::vector<std::string> new_gaps;
  for (Index j = 0; j < std::ssize(gaps); ++j) {
    rows->imputers.push_back(imputer_of(j));
    if (gaps[j] > 0 && !rows->imputers.back().marks_gaps)
      new_gaps.push_back(fmt::format("{} in {}", counted(gaps[j], "gap"), excerpt(features[j].name)));
  }
  if (!new_gaps.empty()) {
    log.warn(fmt::format(
        "{}: the training rows had no gaps in these columns, so the model takes them for the median: {}",
        samples.path.string(), listed(new_gaps, 6)));
  }
  if (rows->width == std::ssize(gaps) && new_gaps.empty()) return samples;

  auto feature = features.begin() + std::ssize(gaps);
  for (auto& [j, words] : table.words) {
    const WordEncoderPtr& encoder = columns_[j].encoder;
    if (!columns_[j].has_encoder()) continue;
    std::vector<double> values = encoder->values_of(table.column(j, cell_rules()), log);
    if (encoder->codes() > 0) {
      std::ranges::transform(words.cells.codes, std::back_inserter(samples.codes.emplace_back()),
                             [&](std::int32_t code) { return static_cast<std::int32_t>(values[code]); });
    }
    rows->words.push_back({encoder, std::move(words.cells.codes), std::move(values), feature++->first});
  }
  samples.sparse = FeatureMatrix(samples.rows(), rows->width,
                                 [rows](std::span<const Index> some) { return rows->gather(some); });
  samples.features = {};
  constexpr Index most_dense_elements = 20'000'000;
  if (!rules_ || samples.rows() * rows->width <= most_dense_elements) samples.make_dense();
  return samples;
}

std::vector<std::string> TableSchema::feature_names() const {
  std::vector<std::string> of_numbers;
  std::vector<std::string> of_words;
  Index numeric = 0;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const Column& column = columns_[j];
    if (column.role == Role::number)
      std::ranges::move(imputer_of(numeric++).feature_names(name_of_column(j)),
                        std::back_inserter(of_numbers));
    if (column.encoder)
      std::ranges::move(column.encoder->feature_names(name_of_column(j)), std::back_inserter(of_words));
  }
  std::ranges::move(of_words, std::back_inserter(of_numbers));
  return of_numbers;
}

std::vector<TableSchema::FeatureColumn> TableSchema::feature_columns() const {
  std::vector<FeatureColumn> found;
  const auto add = [&](std::size_t j, Index width, Index codes) {
    const Index first = found.empty() ? 0 : found.back().end;
    using Kind = FeatureColumn::Kind;
    const Role role = columns_[j].role;
    const Kind kind = role == Role::number    ? Kind::number
                      : role == Role::date    ? Kind::date
                      : role == Role::boolean ? Kind::boolean
                                              : Kind::category;
    found.push_back({name_of_column(j), first, first + width, kind, codes});
  };
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].role == Role::number) add(j, imputer_of(std::ssize(found)).width(), 0);
  }
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (const WordEncoderPtr& encoder = columns_[j].encoder)
      add(j, std::ssize(encoder->feature_names("")), encoder->codes());
  }
  return found;
}

Frame TableSchema::decode(const Tensor& features) const {
  const std::vector<double> values = features.to_vector();
  const std::vector<FeatureColumn> places = feature_columns();
  const auto decoded = [&](Index place, const auto& decoder) {
    std::vector<decltype(decoder.decode(nullptr))> cells(features.rows());
    for (Index row = 0; row < features.rows(); ++row)
      cells[row] = decoder.decode(&values[row * features.width() + places[place].first]);
    return cells;
  };
  Index numeric = 0;
  Index other = std::ranges::count(columns_, Role::number, &Column::role);
  Frame frame;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].encoder) frame.add_texts(name_of_column(j), decoded(other++, *columns_[j].encoder));
    if (columns_[j].role != Role::number) continue;
    frame.add_numbers(name_of_column(j), decoded(numeric, imputer_of(numeric)));
    ++numeric;
  }
  return frame;
}

void TableSchema::write_header(TableWriter& table) const {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].is_feature()) table.text(name_of_column(j));
  }
  table.end_row();
}

void TableSchema::write_row(TableWriter& table, const Tensor& features, Index row) const {
  for (const auto& [name, cells] : decode(slice(features, 0, row, row + 1)).columns) {
    const auto* numbers = std::get_if<Tensor>(&cells);
    numbers != nullptr ? table.number(numbers->item())
                       : table.text(std::get<std::vector<std::string>>(cells).front());
  }
  table.end_row();
}

}  // namespace horo
