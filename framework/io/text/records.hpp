#pragma once

#include <memory>
#include <optional>

#include <horo/framework/config/options.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

/// The format of a text file. Each setting that is not given is detected from the file.
struct TextFormat {
  std::optional<char> separator;
  std::optional<bool> header;
  std::optional<bool> decimal_comma;
  /// Whether every line that starts with # or % is a comment, or none is.
  std::optional<bool> comments;
  /// Cells past this many in a row are not read, so that rows may differ in length there.
  std::optional<Index> most_cells = std::nullopt;
  /// The config section that holds these settings, such as "data"; empty if the user cannot set them.
  std::string section = {};
  /// Whether a first row that ends early, and that the next rows continue, is a lineage and no title.
  bool allows_lineages = false;
  /// Whether cells hold sentences. Then spaces separate nothing, a line may start with #, a file may have one
  /// column, and quotes in a file without commas between its cells may be part of the text.
  bool holds_prose = false;
  bool quotes_cells = true;

  static std::vector<Option> options();
  static TextFormat from(const Options& options, std::string section = "data");
  /// What to tell a user whose file is ambiguous: "set data.header to true or false", or else `otherwise`.
  std::string advice(std::string_view key, std::string_view otherwise) const;
};

/// One row of a file, and the line on which it starts.
struct Record {
  Index line = 0;
  std::vector<std::string> cells;
};

/// The rows of a delimited text file, as people save them: the one reader behind tables and edge lists.
/// It skips blank lines, comments, a title and empty margin columns. Every record has `width()` cells.
class RecordReader {
 public:
  RecordReader(Path path, std::string bytes, const TextFormat& format);
  ~RecordReader();
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  const Path& path() const { return path_; }
  Index width() const { return std::ssize(sample_.front().cells); }
  /// The first records, header included, for deciding what the columns are. Never empty.
  const std::vector<Record>& sample() const { return sample_; }
  /// Gives every record in turn, starting with those of the sample. False at the end.
  bool next(Record& record);

  /// The names in a header that is written as a comment, as NumPy's savetxt does; empty if there is none.
  std::vector<std::string> commented_header() const;

  /// The number in a cell, with this file's decimal mark.
  std::optional<double> number(std::string_view cell) const;
  char separator() const { return separator_; }
  bool has_decimal_comma() const { return decimal_comma_; }
  /// Whether most of the sampled cells of a column, below the first record, are numbers.
  bool looks_numeric(Index column) const;
  /// How the file was read: "comma-separated, title on line 1 skipped".
  std::string description() const;
  /// If a line that was skipped as a title may have been a row.
  std::vector<std::string> warnings() const;

 private:
  class Splitter;
  bool is_quoted_soundly(const TextFormat& format) const;
  void skip_titles(bool allows_lineages);
  void find_margins();
  void choose_decimal_mark(const TextFormat& format);
  void fit_to_width(Record& record) const;

  Path path_;
  std::string text_;
  std::optional<bool> comments_;
  char separator_ = ',';
  bool decimal_comma_ = false;
  bool quotes_cells_ = true;
  std::unique_ptr<Splitter> splitter_;
  std::vector<Record> sample_;
  std::size_t sample_given_ = 0;
  std::vector<Record> titles_;
  // A full line has `full_width_` cells, of which those from `first_cell_` to `end_cell_` are not margin.
  Index full_width_ = 0;
  Index first_cell_ = 0;
  Index end_cell_ = 0;
};

}  // namespace horo
