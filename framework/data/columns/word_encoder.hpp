#pragma once

#include <memory>

#include <horo/framework/config/options.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/data/columns/cells.hpp>
#include <horo/framework/io/archive.hpp>

// The encoders of the columns that are read as text: categories, booleans and dates.

namespace horo {

/// How the cells of a table are understood.
struct CellRules {
  MissingValues missing = {};
  /// From data.day_first.
  std::optional<bool> day_first = std::nullopt;
  /// As in release 0.1.0: gaps and unseen words are errors, and every word is a category.
  bool is_strict = false;

  /// With data.missing and data.day_first, if they are set.
  CellRules with_settings(const Options& data) const;
};

/// One column of one file.
struct ColumnOfWords {
  const WordColumn& cells;
  const CellRules& rules;
  /// For messages: "column 3 ('day')", and "sales.csv:12" for a row.
  std::string title;
  std::function<std::string(Index row)> location;

  /// Where a word first occurs: "sales.csv:12: column 3 ('day')".
  std::string where(Index code) const;
  /// For each of its words: NaN for a gap, or else what `parse` gives. A word for which it gives nothing is
  /// an error.
  std::vector<double> parsed(const std::function<std::optional<double>(const std::string&)>& parse,
                             std::string_view expected) const;
  /// For some rows, from one value for each word.
  std::vector<double> at_rows(const std::vector<double>& of_words, std::span<const Index> rows) const;
};

/// Turns cells into features in two steps, so that a large table can be kept as one value for each cell.
class WordEncoder {
 public:
  virtual ~WordEncoder() = default;

  virtual std::vector<std::string> feature_names(const std::string& column) const = 0;
  /// For the run's notes: "4 categories: east, north, south, west".
  virtual std::string description() const = 0;
  /// One for each of the column's words. It warns of those that training did not see.
  virtual std::vector<double> values_of(const ColumnOfWords& column, const Log& log) const = 0;
  /// Writes a value's features over zeros.
  virtual void encode(double value, double* features) const = 0;
  /// The cell that comes nearest to these features.
  virtual std::string decode(const double* features) const = 0;
  /// If the column has more categories than features: the number of its values, which count from 0.
  virtual Index codes() const { return 0; }
  virtual Archive save() const = 0;
};

using WordEncoderPtr = std::shared_ptr<const WordEncoder>;

// Each is fitted on `rows`, and is null if it finds nothing there to tell rows apart.

WordEncoderPtr fit_categories(const ColumnOfWords& column, std::span<const Index> rows);
WordEncoderPtr fit_booleans(const ColumnOfWords& column, std::span<const Index> rows);
WordEncoderPtr fit_dates(const ColumnOfWords& column, std::span<const Index> rows);

WordEncoderPtr load_categories(const Archive& saved);
WordEncoderPtr load_booleans(const Archive& saved);
WordEncoderPtr load_dates(const Archive& saved);
/// One feature for each word, as release 0.1.0 stored them.
WordEncoderPtr one_hot_encoder(std::vector<std::string> words);

/// For each word, 1 or 0. Those numbers count as booleans too.
std::vector<double> booleans_of(const ColumnOfWords& column);

/// What the spelling of a date may leave open, as the training file settled it.
struct DateConventions {
  std::optional<bool> day_first;
  /// For years of two digits.
  std::optional<int> earliest_year;
};
/// For each word, its days since 1970. What the column itself settles is added to `known`.
std::vector<double> dates_of(const ColumnOfWords& column, DateConventions& known);

}  // namespace horo
