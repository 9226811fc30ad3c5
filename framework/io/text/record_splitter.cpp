#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/text/record_splitter.hpp>

namespace horo {

RecordReader::Splitter::Splitter(std::string_view text, char separator, Path path, TextFormat format)
    : rest_(text), separator_(separator), path_(std::move(path)), format_(std::move(format)) {
  csv_init(&parser_, CSV_STRICT);
  csv_set_delim(&parser_, separator);
}

std::string_view RecordReader::Splitter::next_line() {
  const auto end = std::ranges::find_if(rest_, [](char byte) { return byte == '\n' || byte == '\r'; });
  const std::string_view line(rest_.begin(), end);
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
  ++line_;
  return line;
}

bool RecordReader::Splitter::is_comment(std::string_view line) const {
  if (!line.starts_with('#') && !line.starts_with('%')) return false;
  if (format_.comments) return *format_.comments;
  // A spreadsheet's gap, in the first column.
  if (line.substr(0, line.find(separator_)) == "#N/A") return false;
  // "#,x,y" is a header, "#tag,1,2" may be a row, and "# note" is neither.
  const bool touches_mark = line.size() > 1 && line[1] != ' ' && line[1] != line[0];
  const Index width = 1 + std::ranges::count(line, separator_);
  if ((touches_mark || separator_ != ' ') && width > 1 && width == last_width_) {
    throw InputError("{}:{}: {} may be a comment or a row; {}", path_.string(), line_, excerpt(line),
                     format_.advice("comments", "remove the line, or quote its first cell"));
  }
  return !touches_mark || width == 1;
}

bool RecordReader::Splitter::opens_quote(std::string_view line) const {
  for (std::size_t at = line.find('"'); at != std::string_view::npos; at = line.find('"', at + 1)) {
    const std::size_t before = at == 0 ? std::string_view::npos : line.find_last_not_of(' ', at - 1);
    if (before == std::string_view::npos || line[before] == separator_ || line[at - 1] == separator_)
      return true;
  }
  return false;
}

void RecordReader::Splitter::feed(std::string_view text) {
  const auto on_cell = [](void* cell, std::size_t size, void* self) {
    const auto& splitter = *static_cast<Splitter*>(self);
    if (size == 0 && splitter.separator_ == ' ') return;  // a run of spaces is one separator
    if (std::ssize(splitter.record_->cells) == splitter.format_.most_cells) return;
    splitter.record_->cells.emplace_back(std::string_view(static_cast<const char*>(cell), size));
  };
  const auto on_end = [](int, void* self) { static_cast<Splitter*>(self)->record_ended_ = true; };
  if (csv_parse(&parser_, text.data(), text.size(), on_cell, on_end, this) != text.size()) {
    throw InputError(
        "{}:{}: received a stray quote, expected a quoted cell to end with \" and to hold \"\" for each "
        "quote",
        path_.string(), line_);
  }
}

// A quoted cell may go on in the lines that follow.
void RecordReader::Splitter::split(std::string_view line, Record& record) {
  record_ = &record;
  record.line = line_;
  record.cells.clear();
  record_ended_ = false;
  // Where no cell starts with a quote, a quote is an ordinary character, as in: 5" disk.
  csv_set_quote(&parser_, format_.quotes_cells && opens_quote(line) ? '"' : '\0');
  for (std::size_t length = 0;; line = next_line()) {
    length += line.size() + 1;
    if (length > longest_row) {
      throw InputError("{}:{}: received a row of more than {} bytes, which is the limit{}", path_.string(),
                       record.line, fmt::group_digits(longest_row),
                       line_ > record.line ? "; is a quote not closed?" : "");
    }
    feed(line);
    feed("\n");
    if (record_ended_) return;
    if (rest_.empty())
      throw InputError("{}:{}: a quote opens here, expected it to be closed", path_.string(), record.line);
  }
}

bool RecordReader::Splitter::next(Record& record) {
  while (!rest_.empty()) {
    std::string_view line = next_line();
    if (trim(line).empty()) continue;
    if (is_comment(trim(line))) {
      ++comment_lines_;
      if (last_width_ == 0) leading_comment_ = trim(line);
      continue;
    }
    std::string untabbed;
    if (separator_ == ' ' && line.find('\t') != std::string_view::npos) {
      std::ranges::replace_copy(line, std::back_inserter(untabbed), '\t', ' ');
      line = untabbed;
    }
    split(line, record);
    // This is how an empty text is written in a file of one column.
    const bool is_empty_text = format_.holds_prose && last_width_ == 1 && line == "\"\"";
    if (std::ranges::all_of(record.cells, &std::string::empty) && !is_empty_text) continue;
    last_width_ = std::ssize(record.cells);
    return true;
  }
  return false;
}

}  // namespace horo
