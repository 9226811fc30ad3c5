#pragma once

#include <map>

#include <horo/framework/data/columns/word_encoder.hpp>
#include <horo/framework/data/tables/table_schema.hpp>

namespace horo {

/// A table that has been read, and not yet encoded.
struct RawTable {
  struct Words {
    WordColumn cells;
    /// Of the column in the file.
    std::string title;
  };

  /// Its features are the numeric columns, with NaN for gaps.
  Samples samples;
  /// By the schema's columns.
  std::map<Index, Words> words = {};
  std::vector<Index> lines = {};
  bool has_decimal_comma = false;
  /// From data.group and data.time, one for each row; otherwise empty.
  std::vector<Index> groups = {};
  std::vector<double> times = {};
  /// See `TableDataset`.
  std::vector<std::pair<std::string, WordColumn>> annotations = {};

  ColumnOfWords column(Index index, const CellRules& rules) const;
  /// The numbers in a column that was read as words, with NaN for gaps.
  std::vector<double> numbers_in(Index index, const CellRules& rules, std::string_view advice = "") const;
};

}  // namespace horo
