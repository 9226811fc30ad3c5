#pragma once

#include <horo/framework/core/log.hpp>
#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/tables/table_file.hpp>
#include <horo/framework/io/archive.hpp>
#include <horo/framework/io/text/table_writer.hpp>

namespace horo {

/// The rows of one file, as a model takes them.
struct Samples {
  Path path;
  /// [rows, features]: those of the numeric columns, then those of the others. The schema names them.
  Tensor features;
  /// One for each row, or empty if the file has none.
  std::vector<std::string> names;
  std::vector<std::string> labels;
  /// Set in place of `features` if the file is sparse or very large, and the model takes sparse rows.
  std::optional<FeatureMatrix> sparse = std::nullopt;
  /// The shape of a row, if the file says that it is an image.
  std::vector<Index> row_shape = {};
  /// For the source `text`: each text column's cells.
  std::vector<std::vector<std::string>> texts = {};
  /// [rows, targets], in float64: the numbers to predict, or 1 for each label that a row has among several.
  Tensor targets = {};
  /// For each column of many categories: each row's, counted from 1, or 0 for a rare one.
  std::vector<std::vector<std::int32_t>> codes = {};

  /// The features, however they are stored.
  FeatureMatrix matrix() const { return sparse ? *sparse : FeatureMatrix(features); }
  Index rows() const { return sparse ? sparse->rows() : features.rows(); }
  void make_dense();
  /// The same with only these rows, which keep their names or numbers.
  Samples subset(std::span<const Index> rows) const;
  /// One for each of these rows. Rows with equal inputs have equal ones.
  std::vector<std::uint64_t> digests(std::span<const Index> rows) const;

  /// The row's own name, or else its number, counted from 0.
  std::string name(Index row) const { return names.empty() ? std::to_string(row) : names[row]; }
  std::vector<std::string> all_names() const;
};

/// Whether a table is read with its labels. Partial ones are optional, and some of their cells may be empty.
enum class Labels : std::uint8_t { ignored, partial, optional, required };

class WordEncoder;
struct CellRules;
struct Imputer;
struct RawTable;

/// What each column of the training table is for. It is saved with a run, so that new files are read alike.
class TableSchema {
 public:
  /// Numeric columns with these names, and then one named `label` if `has_labels`.
  static TableSchema of_numbers(const std::vector<std::string>& names, bool has_labels);
  /// The same for columns of text, with a label.
  static TableSchema of_texts(const std::vector<std::string>& names);
  /// Decides the columns' roles from the file and the data.* settings, reads the file, and fits the encoders
  /// on all of its rows.
  static std::pair<TableSchema, Samples> infer(TableFile& file, const Options& data, Labels labels,
                                               const Log& log);
  /// The three steps of `infer`, for a source that fits on some of the rows.
  static std::pair<TableSchema, RawTable> read_training(TableFile& file, const Options& data, Labels labels,
                                                        const DataContext& context);
  void fit(const RawTable& table, std::span<const Index> rows, const Log& log);
  Samples encode(RawTable table, const Log& log) const;
  /// Reads another file, matching its columns by name, or by position if either file has no header. A match
  /// by position returns the labels even with Labels::ignored, so that the caller can check it.
  Samples read(const Path& path, const TextFormat& format, Labels labels, const Log& log) const {
    return read_as(path, format, labels, log);
  }
  Samples read_as(const Path& path, const FileFormat& format, Labels labels, const Log& log) const;
  Samples read(TableFile& file, Labels labels, const Log& log) const;

  /// For a new file: a copy with its data.missing and data.day_first and, for texts, with the headings that
  /// data.text and data.label give.
  TableSchema with_settings(const Options& data) const;

  std::vector<std::string> feature_names() const;
  /// Of the columns that `RawTable::samples` holds.
  std::vector<std::string> numeric_names() const;
  /// A column of the table, and the features from `first` to before `end` that it gives.
  struct FeatureColumn {
    enum class Kind : std::uint8_t { number, category, boolean, date };

    std::string name;
    Index first;
    Index end;
    Kind kind;
    /// If it has an entry in `Samples::codes`: the number of its codes.
    Index codes = 0;
  };
  std::vector<FeatureColumn> feature_columns() const;
  bool names_rows() const;
  bool has_categories() const;
  Index text_columns() const;
  /// The headings of the columns of labels, in the order of the file.
  std::vector<std::string> label_names() const;
  /// Whether those say yes or no to one label each.
  bool has_label_flags() const { return find(Role::label_flag) != absent; }
  /// Several columns of words are levels of a hierarchy, and are joined by this.
  static constexpr std::string_view level_separator = " > ";
  const CellRules& cell_rules() const;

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
    boolean = 'b',
    date = 'd',
    label = 'l',
    numeric_label = 'y',
    label_flag = 'f',
    row_name = 'r',
    ignored = 'i',
    text = 't'
  };
  struct Column {
    std::string name;
    Role role = Role::number;
    /// For a category, a boolean or a date, once it is fitted.
    std::shared_ptr<const WordEncoder> encoder = nullptr;
    /// For one of several columns of labels: its place in data.label.
    Index level = 0;

    bool has_encoder() const { return role == Role::category || role == Role::boolean || role == Role::date; }
    bool is_feature() const { return role == Role::number || has_encoder(); }
    bool is_input() const { return is_feature() || role == Role::text; }
    bool is_label() const {
      return role == Role::label || role == Role::numeric_label || role == Role::label_flag;
    }
  };
  /// For each of our columns, the file's column, or `absent`.
  using ColumnMap = std::vector<Index>;
  static constexpr Index absent = -1;

  class RoleChooser;

  /// A copy that also takes the names of a new file's rows, if it has some and the training file had none.
  std::optional<TableSchema> with_names_of(const TableFile& file) const;
  ColumnMap match_by_name(const TableFile& file, const Log& log) const;
  ColumnMap match_by_position(const TableFile& file) const;
  /// It also reads the columns `also_as_words`, whatever their roles.
  RawTable read_cells(TableFile& file, const ColumnMap& file_columns,
                      const std::vector<Index>& also_as_words = {}) const;
  /// Moves the names, labels and texts from the table's words to its samples.
  void take_names_and_labels(RawTable& table, Labels labels) const;
  Imputer imputer_of(Index numeric_column) const;
  Index find(Role role) const;
  std::string name_of_column(std::size_t column) const;

  std::vector<Column> columns_;
  /// [numeric columns, 2]. Undefined if they cannot have gaps.
  Tensor imputers_;
  /// Null for the strict rules.
  std::shared_ptr<const CellRules> rules_;
  bool has_header_ = false;
  /// Whether the last column stands for a frame's row names. It has no position in a file without a header.
  bool ends_in_added_names_ = false;
};

/// Reads labels from the last column of a separate file. A first column of row names or numbers, if there is
/// one, matches them to the rows.
std::vector<std::string> read_label_file(const Path& path, const Samples& samples, const Log& log);

}  // namespace horo
