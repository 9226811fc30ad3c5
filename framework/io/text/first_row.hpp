#pragma once

#include <algorithm>
#include <optional>

#include <horo/framework/io/text/records.hpp>

namespace horo {

/// The one rule for whether a file's first row is a header:
///
///   1. The user's setting decides, if there is one.
///   2. A row with a known heading is a header.
///   3. Otherwise the reader says what it expects of data. A row that fails every expectation is a header,
///      and one that meets them all is data. If it fails only some, it is `mixed`, and counts as data.
class FirstRow {
 public:
  explicit FirstRow(std::optional<bool> setting = std::nullopt) : setting_(setting) {}

  FirstRow& has_heading(bool found) {
    has_heading_ = has_heading_ || found;
    return *this;
  }
  FirstRow& expect(bool met) {
    ++(met ? met_ : failed_);
    return *this;
  }

  bool is_header() const { return setting_.value_or(has_heading_ || (failed_ > 0 && met_ == 0)); }
  bool is_mixed() const { return !setting_ && !has_heading_ && failed_ > 0 && met_ > 0; }

 private:
  std::optional<bool> setting_;
  bool has_heading_ = false;
  Index met_ = 0;
  Index failed_ = 0;
};

// What readers expect of the first row's cell in a column.

/// Whether it is a word in a column that otherwise holds numbers.
inline bool is_word_above_numbers(const RecordReader& reader, Index column) {
  return !reader.number(reader.sample().front().cells[column]) && reader.looks_numeric(column);
}

/// Whether `value` occurs in this column in one of the sampled rows below the first.
inline bool occurs_below(const RecordReader& reader, const std::string& value, Index column) {
  return std::any_of(reader.sample().begin() + 1, reader.sample().end(),
                     [&](const Record& record) { return record.cells[column] == value; });
}

}  // namespace horo
