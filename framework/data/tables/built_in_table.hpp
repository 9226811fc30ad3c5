#pragma once

#include <horo/framework/data/columns/cells.hpp>
#include <horo/framework/data/tables/table_file.hpp>

namespace horo {

/// The base of Horo's own readers of tables, which define `read_columns` alone.
class BuiltInTable : public TableFile {
 public:
  TableCells read(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                  std::optional<Index> optional_column) final;
  TableColumns read_columns(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                            const MissingValues* gaps) override = 0;

 protected:
  using TableFile::TableFile;
};

/// "cells.csv:12", or "cells.npy: row 11" if there are no `lines`.
std::string row_location(const Path& file, const std::vector<Index>& lines, Index row);
/// Throws for a cell that is not what its column holds.
[[noreturn]] void refuse_cell(const std::string& location, const std::string& column_title,
                              std::string_view cell, std::string_view expected);
void require_no_empty_cell(const TableFile& file, Index column, const WordColumn& cells,
                           const std::vector<Index>& lines);

/// The number in a cell, or NaN for a gap. Nothing if it is neither, or infinite.
std::optional<double> number_or_gap(std::string_view cell, NumberParser& parser, const MissingValues& gaps);

}  // namespace horo
