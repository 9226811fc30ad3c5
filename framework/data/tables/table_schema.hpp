#pragma once

#include <horo/framework/core/log.hpp>
#include <horo/framework/data/tables/table_file.hpp>
#include <horo/framework/io/archive.hpp>
#include <horo/framework/io/text/table_writer.hpp>

namespace horo {

/// The rows of one file, as a model takes them.
struct Samples {
  Path path;
  /// [rows, features]: the numeric columns, then one 0-or-1 feature for each category of the others.
  Tensor features;
  /// One for each row, or empty if the file has none.
  std::vector<std::string> names;
  std::vector<std::string> labels;
  /// Set in place of `features` if the file is sparse, and the model takes sparse rows.
  std::optional<FeatureMatrix> sparse = std::nullopt;
  /// The shape of a row, if the file says that it is an image.
  std::vector<Index> row_shape = {};
  /// For the source `text`: each text column's cells.
  std::vector<std::vector<std::string>> texts = {};

  /// The features, however they are stored.
  FeatureMatrix matrix() const { return sparse ? *sparse : FeatureMatrix(features); }
  Index rows() const { return sparse ? sparse->rows() : features.rows(); }
  void make_dense();

  /// The row's own name, or else its number, counted from 0.
  std::string name(Index row) const { return names.empty() ? std::to_string(row) : names[row]; }
  std::vector<std::string> all_names() const;
};

/// Whether a table is read with its labels. Partial ones are optional, and some of their cells may be empty.
enum class Labels : std::uint8_t { ignored, partial, optional, required };

/// What each column of the training table is for. It is saved with a run, so that new files are read alike.
class TableSchema {
 public:
  /// Numeric columns with these names, and then one named `label` if `has_labels`.
  static TableSchema of_numbers(const std::vector<std::string>& names, bool has_labels);
  /// The same for columns of text, with a label.
  static TableSchema of_texts(const std::vector<std::string>& names);
  /// Decides the columns' roles from the file and the data.* settings, and reads the file.
  static std::pair<TableSchema, Samples> infer(TableFile& file, const Options& data, Labels labels,
                                               const Log& log);
  /// Reads another file, matching its columns by name, or by position if either file has no header. A match
  /// by position returns the labels even with Labels::ignored, so that the caller can check it.
  Samples read(const Path& path, const TextFormat& format, Labels labels, const Log& log) const {
    return read_as(path, format, labels, log);
  }
  Samples read_as(const Path& path, const FileFormat& format, Labels labels, const Log& log) const;
  Samples read(TableFile& file, Labels labels, const Log& log) const;

  /// For a new file of texts: a copy with the headings that data.text and data.label give, if they do.
  TableSchema with_headings(const Options& data) const;

  std::vector<std::string> feature_names() const;
  /// A column of the table, and the features from `first` to before `end` that it gives.
  struct FeatureColumn {
    std::string name;
    Index first;
    Index end;
    bool is_numeric;
  };
  std::vector<FeatureColumn> feature_columns() const;
  bool names_rows() const;
  bool has_categories() const;
  Index text_columns() const;

  /// Turns features back into the original columns. A categorical column gets the argmax of its features.
  Frame decode(const Tensor& features) const;
  /// The same as text: the header, and one row.
  void write_header(TableWriter& table) const;
  void write_row(TableWriter& table, const Tensor& features, Index row) const;
  Archive save() const;
  static TableSchema load(const Archive& archive);

 private:
  enum class Role : char {
    number = 'n',
    category = 'c',
    label = 'l',
    row_name = 'r',
    ignored = 'i',
    text = 't'
  };
  struct Column {
    std::string name;
    Role role = Role::number;
    std::vector<std::string> categories;

    bool is_feature() const { return role == Role::number || role == Role::category; }
    bool is_input() const { return is_feature() || role == Role::text; }
  };
  /// For each of our columns, the file's column, or `absent`.
  using ColumnMap = std::vector<Index>;
  static constexpr Index absent = -1;

  /// Returns which columns the settings name.
  std::vector<bool> apply_settings(const TableFile& file, const Options& data);
  void assign_roles(const TableFile& file, const Options& data, Labels labels, const Log& log);
  /// Those that no setting names. It notes them with the columns of data.ignore.
  void leave_out_annotations(const TableFile& file, const std::vector<bool>& is_named, const Log& log);
  /// For the source `text`: before the label is known and after. Then every other column is left out.
  void guess_text_by_heading(const TableFile& file, const Log& log);
  void keep_text_alone(const TableFile& file, const Log& log);
  void guess_row_names(const TableFile& file, const Log& log);
  void guess_label(const TableFile& file, Labels labels, const Log& log);
  void learn_categories(const TableFile& file, const TableCells& cells, const Options& data, const Log& log);
  /// A copy that also takes the names of a new file's rows, if it has some and the training file had none.
  std::optional<TableSchema> with_names_of(const TableFile& file) const;
  ColumnMap match_by_name(const TableFile& file, const Log& log) const;
  ColumnMap match_by_position(const TableFile& file) const;
  TableCells read_cells(TableFile& file, const ColumnMap& file_columns, Labels labels) const;
  Samples assemble(const TableFile& file, const ColumnMap& file_columns, TableCells cells) const;
  bool is_text(Index column, const ColumnMap& file_columns) const;
  Index find(Role role) const;
  std::string name_of_column(std::size_t column) const;

  std::vector<Column> columns_;
  bool has_header_ = false;
  /// Whether the last column stands for a frame's row names. It has no position in a file without a header.
  bool ends_in_added_names_ = false;
};

/// Reads labels from the last column of a separate file. A first column of row names or numbers, if there is
/// one, matches them to the rows.
std::vector<std::string> read_label_file(const Path& path, const Samples& samples, const Log& log);

}  // namespace horo
