#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include <horo/framework/data/columns/word_column.hpp>

// How the cells of a table spell gaps, numbers and booleans.

namespace horo {

class WordColumnBuilder {
 public:
  static WordColumn of(const std::vector<std::string>& cells);

  void add(const std::string& cell) {
    codes_.push_back(code_of_.try_emplace(cell, static_cast<std::int32_t>(code_of_.size())).first->second);
  }
  WordColumn finish() &&;

 private:
  std::unordered_map<std::string, std::int32_t> code_of_;
  std::vector<std::int32_t> codes_;
};

/// The cells that stand for no value. An empty one always does.
struct MissingValues {
  /// From data.missing, in place of the usual ones.
  std::optional<std::vector<std::string>> spellings = std::nullopt;

  bool among_words(std::string_view cell) const;
  /// More are usual here, since None or a dash may be a category but is no number or date.
  bool among_numbers(std::string_view cell) const;
  /// Those of `spellings` that are numbers, such as -9999.
  std::vector<double> codes() const;
};

/// How many cells are numbers only with a decimal comma, and only with a point.
struct DecimalMarks {
  void add(const std::string& cell);

  Index commas = 0;
  Index points = 0;
  /// The first that is like 1.250, if any is.
  std::string either;
};

/// Reads one column's numbers as spreadsheets format them: 1,234.5, 1.234,5, 12%, $5 or (5).
class NumberParser {
 public:
  /// The column's first cells decide its decimal mark. If they leave it open, the file's applies.
  NumberParser(std::span<const std::string> first_cells, bool file_has_decimal_comma);

  bool has_decimal_comma() const { return has_decimal_comma_; }
  /// Nothing for a word, for a second currency, and for 12 beside 12%.
  std::optional<double> operator()(std::string_view cell);

 private:
  bool has_decimal_comma_;
  std::optional<bool> has_percentages_;
  std::string_view currency_;
};

/// True, yes, T or Y, and their opposites, in any letter case.
std::optional<bool> parse_boolean(std::string_view cell);

}  // namespace horo
