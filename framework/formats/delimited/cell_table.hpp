#pragma once

#include <horo/framework/formats/delimited/readers.hpp>

namespace horo {

/// A whole table with each distinct cell numbered, for finding out how its columns relate.
class CellTable {
 public:
  /// Finding those relations takes time in the square of the width.
  static constexpr Index most_columns = 100;

  CellTable(const Path& path, std::string text, const GraphRequest& request);

  const Path& path() const { return path_; }
  Index width() const { return std::ssize(columns_); }
  Index rows() const { return std::ssize(columns_.front()); }
  /// Empty if there is no header.
  const std::vector<std::string>& headings() const { return headings_; }
  std::string heading(Index column) const { return headings_.empty() ? "" : headings_[column]; }
  /// For messages: its heading, or else its number.
  std::string title(Index column) const;
  const std::string& description() const { return description_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  const std::vector<Node>& cells(Index column) const { return columns_[column]; }
  const std::string& text(Node cell) const { return texts_[cell]; }
  /// Whether a cell is empty, or holds a word for no value.
  bool is_blank(Node cell) const { return is_blank_[cell]; }
  bool is_numeric(Index column) const { return is_numeric_[column]; }
  /// Its different cells that are not blank, in ascending order.
  const std::vector<Node>& distinct(Index column) const { return distinct_[column]; }
  bool holds(Index column, Node cell) const { return std::ranges::binary_search(distinct_[column], cell); }

  /// The fraction of the distinct cells of `column` that come in `other` on some row where the two differ.
  double fraction_found(Index column, Index other) const;
  /// The fraction of the distinct cells of `column` that always have the same cell beside them in `other`.
  double fraction_determining(Index column, Index other) const;

 private:
  bool starts_with_header(const GraphRequest& request) const;

  Path path_;
  std::string description_;
  std::vector<std::string> warnings_;
  std::vector<std::string> headings_;
  NodeNames texts_;
  std::vector<bool> is_blank_;
  std::vector<bool> is_numeric_;
  std::vector<std::vector<Node>> columns_;
  std::vector<std::vector<Node>> distinct_;
};

/// Each gives nothing if the table does not have that layout, and throws if it has it in two ways.
std::optional<EdgeColumns> find_parent_columns(const CellTable& table, const GraphRequest& request);
std::optional<EdgeColumns> find_triple_columns(const CellTable& table);
/// From the most general level down.
std::vector<Index> find_level_columns(const CellTable& table);
/// Throws if two other columns of names look more like the ends of edges than `ends` do. Numbers may do so by
/// chance, and give a warning.
void check_ends(const CellTable& table, std::pair<Index, Index> ends, const GraphRequest& request,
                const Log& log);

}  // namespace horo
