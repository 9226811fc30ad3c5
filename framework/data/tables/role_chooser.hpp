#pragma once

#include <horo/framework/data/tables/raw_table.hpp>

namespace horo {

/// Decides what each column of the training file is for: from the settings, the headings and the first rows,
/// and once the file is read, from all of the cells.
class TableSchema::RoleChooser {
 public:
  RoleChooser(TableSchema& schema, const TableFile& file, const Options& data, Log log);

  void before_reading(Labels labels, bool has_numeric_labels);
  /// Those of data.group and data.time, and perhaps those that are left out.
  std::vector<Index> also_as_words(bool with_ignored) const;
  void after_reading(RawTable& table);

 private:
  // In column_roles.cpp.
  void apply_settings();
  void guess_row_names();
  void guess_label(Labels labels, bool is_numeric);
  /// Those that no setting names. It notes them with the columns of data.ignore.
  void leave_out_annotations();
  /// For the source `text`: before the label is known and after. Then every other column is left out.
  void guess_text_by_heading();
  void keep_text_alone();

  // In column_kinds.cpp.
  Role kind_by_first_rows(Index column) const;
  Role kind_of_words(const RawTable& table, Index column) const;
  Role released_kind_of_words(const RawTable& table, Index column);
  void take_groups_and_times(RawTable& table) const;
  void choose_kind_of_labels(const RawTable& table);
  void doubt_repeated_names(const RawTable& table);
  void settle_numbers(RawTable& table, const std::vector<Index>& as_read);
  std::optional<Index> column_at(std::string_view key) const;

  TableSchema& schema_;
  std::vector<Column>& columns_;
  const TableFile& file_;
  const Options& data_;
  Log log_;
  /// Whether a setting gave the column its role.
  std::vector<bool> is_named_;
};

}  // namespace horo
