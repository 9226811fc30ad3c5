#pragma once

#include <horo/framework/data/columns/word_column.hpp>
#include <horo/framework/data/features/feature_matrix.hpp>
#include <horo/framework/data/frame.hpp>
#include <horo/framework/formats/file_format.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/records.hpp>
#include <horo/framework/ops/sparse.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// The columns that were read from a table.
struct TableCells {
  /// [rows, numeric columns], all finite. Undefined if `sparse` holds them.
  Tensor numbers;
  /// For each text column, its cells.
  std::vector<std::vector<std::string>> texts;
  /// Each row's line in a text file.
  std::vector<Index> lines;
  std::optional<FeatureMatrix> sparse = std::nullopt;
};

struct MissingValues;

/// The same in less memory, and perhaps with NaN for gaps.
struct TableColumns {
  Tensor numbers;
  std::vector<WordColumn> words = {};
  std::vector<Index> lines = {};
  std::optional<FeatureMatrix> sparse = std::nullopt;
};

/// A table in a file of any format. Inspect its columns, then read those needed.
class TableFile {
 public:
  /// A first row that holds one of `expected_names` is the header, whatever else it holds.
  static std::unique_ptr<TableFile> open(const Path& path, const TextFormat& format,
                                         const std::vector<std::string>& expected_names = {}) {
    return open_as(path, format, expected_names);
  }
  static std::unique_ptr<TableFile> open_as(const Path& path, const FileFormat& format,
                                            const std::vector<std::string>& expected_names = {});
  /// The same view of data in memory, which must outlive it. A tensor is read as a .npy file is.
  static std::unique_ptr<TableFile> of(const Frame& frame);
  virtual ~TableFile() = default;

  virtual Index width() const = 0;
  virtual bool looks_numeric(Index column) const = 0;
  /// Whether a value repeats in the first rows, which tells labels from names.
  virtual bool repeats_values(Index column) const = 0;
  /// The shape of a row if the file says that it is an image; else empty.
  virtual std::vector<Index> row_shape() const = 0;
  virtual std::string description() const = 0;
  /// Row names that are stored outside the columns; usually none.
  virtual std::vector<std::string> row_names() const { return {}; }
  /// Whether a column is kept beside the matrix, as those of AnnData's obs are, and so is no feature by
  /// default.
  virtual bool is_annotation(Index /*column*/) const { return false; }
  /// Can be called once. Only the text column `optional_column` may have empty cells.
  virtual TableCells read(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                          std::optional<Index> optional_column) = 0;
  /// In place of `read`. Text cells may be empty. With `gaps`, numbers may be missing, or formatted as
  /// spreadsheets show them.
  virtual TableColumns read_columns(const std::vector<Index>& numeric_columns,
                                    const std::vector<Index>& text_columns, const MissingValues* gaps);
  /// A column's cells in the first rows, if the file holds them as text.
  virtual std::vector<std::string> first_cells(Index /*column*/) const { return {}; }
  virtual bool has_decimal_comma() const { return false; }

  const Path& path() const { return path_; }
  /// Its data.format; empty for data in memory.
  const std::string& format() const { return format_; }
  /// Of what the reader was unsure about.
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// Empty if there is no header.
  const std::vector<std::string>& names() const { return names_; }
  /// The column of that name, in any letter case if none has it exactly. Throws if several have it.
  std::optional<Index> find(std::string_view name) const { return find_column(names_, path_, name); }
  /// Resolves the setting at `where`: a name, or a number from 1, or from the end if negative.
  Index resolve(const std::string& given, const std::string& where) const {
    return resolve_column(names_, width(), path_, given, where);
  }
  /// For messages: "column 3 ('age')".
  std::string column_title(Index column) const;

 protected:
  explicit TableFile(Path path) : path_(std::move(path)) {}
  void set_names(std::vector<std::string> names) { names_ = std::move(names); }
  void add_warnings(const std::vector<std::string>& more) {
    warnings_.insert(warnings_.end(), more.begin(), more.end());
  }

 private:
  Path path_;
  std::vector<std::string> names_;
  std::string format_;
  std::vector<std::string> warnings_;
};

}  // namespace horo
