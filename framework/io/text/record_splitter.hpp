#pragma once

#include <csv.h>

#include <horo/framework/io/text/records.hpp>

namespace horo {

// Internal: cuts text into records with libcsv, keeping count of lines and skipping blanks and comments.
class RecordReader::Splitter {
 public:
  Splitter(std::string_view text, char separator, Path path, TextFormat format);
  ~Splitter() { csv_free(&parser_); }
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;

  bool next(Record& record);
  Index comment_lines() const { return comment_lines_; }
  /// The last comment before the first record.
  std::string_view leading_comment() const { return leading_comment_; }

 private:
  std::string_view next_line();
  bool is_comment(std::string_view line) const;
  bool opens_quote(std::string_view line) const;
  void feed(std::string_view text);
  void split(std::string_view line, Record& record);

  std::string_view rest_;
  std::string_view leading_comment_;
  char separator_;
  Path path_;
  TextFormat format_;
  csv_parser parser_{};
  Record* record_ = nullptr;
  bool record_ended_ = false;
  Index line_ = 0;
  Index comment_lines_ = 0;
  Index last_width_ = 0;
};

}  // namespace horo
