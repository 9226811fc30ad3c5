// Works out a text file's layout from its first records.
#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <sstream>

#include <fmt/ranges.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/input_stream.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/record_splitter.hpp>

namespace horo {
namespace {

constexpr std::size_t most_title_lines = 10;

// The first 200 records decide the layout, or fewer of a very wide table.
bool wants_more(std::size_t records, std::size_t cells) {
  return records < 200 && (records < 2 * most_title_lines || cells < 1'000'000);
}

struct NamedSeparator {
  char character;
  const char* name;
};
// In order of preference: a file with tabs may well hold commas, but hardly the other way round.
constexpr std::array separators{NamedSeparator{'\t', "tab"}, NamedSeparator{';', "semicolon"},
                                NamedSeparator{',', "comma"}, NamedSeparator{'|', "pipe"},
                                NamedSeparator{' ', "space"}};

Index filled_cells(const Record& record) {
  return std::ssize(record.cells) - std::ranges::count(record.cells, std::string());
}

struct UsualWidth {
  Index cells = 0;
  double fraction = 0;
};

// Of widths that are equally common the last wins, because titles come first.
UsualWidth usual_width(const std::vector<Record>& records) {
  std::map<Index, double> counts;
  UsualWidth usual;
  for (const Record& record : records) {
    const double fraction = ++counts[std::ssize(record.cells)] / static_cast<double>(records.size());
    if (fraction >= usual.fraction) usual = {std::ssize(record.cells), fraction};
  }
  return usual;
}

// Many sentences hold one comma, but their heading does not. A title stands above a row of headings.
bool separates_prose(const std::vector<Record>& records, const UsualWidth& width) {
  const auto first =
      std::ranges::find(records, width.cells, [](const Record& record) { return std::ssize(record.cells); });
  const auto is_heading = [](const std::string& cell) { return std::ranges::count(cell, ' ') < 2; };
  return width.fraction == 1 || (std::ranges::all_of(first->cells, is_heading) &&
                                 (first == records.begin() || width.fraction > 0.7));
}

std::optional<double> number_with_comma(std::string_view cell) {
  if (cell.find('.') != std::string_view::npos) return std::nullopt;
  std::string copy(cell);
  std::ranges::replace(copy, ',', '.');
  return parse_number(copy);
}

bool may_group_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && !cell.starts_with('0');
}

Index numeric_cells(const Record& record) {
  return std::ranges::count_if(
      record.cells, [](const std::string& cell) { return parse_number(cell) || number_with_comma(cell); });
}

// R writes no name above its row names.
bool is_header_without_corner(const Record& record, const Record& next, Index width) {
  return width >= 3 && std::ssize(record.cells) == width - 1 && filled_cells(record) == width - 1 &&
         numeric_cells(record) == 0 && std::ssize(next.cells) == width && numeric_cells(next) > 0;
}

bool is_title(const Record& record, Index width) {
  const Index filled = filled_cells(record);
  if (2 * numeric_cells(record) > filled) return false;
  if (std::ssize(record.cells) != width) return true;
  const bool only_corner_is_blank = record.cells.front().empty() && filled == width - 1;
  return 2 * filled <= width && !only_corner_is_blank;
}

// Whether the next two records repeat the last filled cell of the first, in the same column.
bool starts_lineages(std::span<const Record> records) {
  const std::vector<std::string>& cells = records.front().cells;
  const Index last = filled_cells(records.front()) - 1;
  return records.size() > 2 && last >= 0 && !cells[last].empty() &&
         std::ranges::all_of(records.subspan(1, 2), [&](const Record& next) {
           return next.cells.size() == cells.size() && next.cells[last] == cells[last];
         });
}

// An editor may have replaced a tab with spaces. Splitting is safe if it gives exactly `width` numbers.
void split_spaced_numbers(std::vector<std::string>& cells, Index width) {
  std::istringstream line(fmt::format("{}", fmt::join(cells, " ")));
  const std::vector<std::string> words(std::istream_iterator<std::string>(line), {});
  if (std::ssize(words) == width &&
      std::ranges::all_of(words, [](const std::string& word) { return parse_number(word).has_value(); }))
    cells = words;
}

std::optional<bool> flag_or_auto(const Options& options, std::string_view key) {
  return options.has(key) ? std::optional(options.flag(key)) : std::nullopt;
}

}  // namespace

std::vector<Option> TextFormat::options() {
  std::vector<std::string> names;
  names.reserve(separators.size());
  for (const NamedSeparator& separator : separators) names.emplace_back(separator.name);
  return {
      {"separator", type::choice(names), Option::unset,
       "What separates the cells. Detected from the file if not set."},
      {"header", type::flag(), Option::unset,
       "Whether the first row names the columns. Detected from the file if not set."},
      {"decimal_comma", type::flag(), Option::unset,
       "Whether 1,5 means one and a half. Detected from the file if not set."},
      {"comments", type::flag(), Option::unset,
       "Whether lines that start with # or % are comments. Detected from the file if not set."},
  };
}

TextFormat TextFormat::from(const Options& options, std::string section) {
  TextFormat format{std::nullopt,
                    flag_or_auto(options, "header"),
                    flag_or_auto(options, "decimal_comma"),
                    flag_or_auto(options, "comments"),
                    std::nullopt,
                    std::move(section)};
  for (const NamedSeparator& separator : separators) {
    if (options.has("separator") && options.text("separator") == separator.name)
      format.separator = separator.character;
  }
  format.holds_prose = options.has("text");
  if (format.holds_prose) {
    format.comments = format.comments.value_or(false);
    format.decimal_comma = format.decimal_comma.value_or(false);
  }
  return format;
}

std::string TextFormat::advice(std::string_view key, std::string_view otherwise) const {
  return section.empty() ? std::string(otherwise) : fmt::format("set {}.{} to true or false", section, key);
}

RecordReader::RecordReader(Path path, std::string bytes, const TextFormat& format)
    : path_(std::move(path)), text_(as_text(std::move(bytes), path_)), comments_(format.comments) {
  if (format.holds_prose) {
    separator_ = '\t';
    quotes_cells_ = format.quotes_cells && is_quoted_soundly(format);
  }
  const auto sample_with = [&](char separator, std::optional<bool> comments) {
    TextFormat tried = format;
    tried.comments = comments;
    tried.quotes_cells = quotes_cells_ || separator != '\t';
    splitter_ = std::make_unique<Splitter>(text_, separator, path_, tried);
    sample_.clear();
    std::size_t cells = 0;
    for (Record record; wants_more(sample_.size(), cells) && splitter_->next(record);
         cells += record.cells.size())
      sample_.push_back(record);
  };
  double best_fraction = 0;
  for (const auto& [separator, name] : separators) {
    // Names often contain spaces, so a space is the separator only when nothing else fits.
    if (format.separator || (separator == ' ' && (best_fraction >= 0.5 || format.holds_prose))) break;
    try {
      sample_with(separator, comments_.value_or(true));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // The records before the bad quote still count. If this separator wins, the error comes again.
    }
    if (const UsualWidth width = usual_width(sample_);
        width.cells > 1 && width.fraction > best_fraction &&
        (!format.holds_prose || separates_prose(sample_, width))) {
      best_fraction = width.fraction;
      separator_ = separator;
    }
  }
  separator_ = format.separator.value_or(separator_);
  sample_with(separator_, comments_);
  if (sample_.empty()) throw InputError("{} has no rows, expected at least one", path_.string());
  skip_titles(format.allows_lineages);
  find_margins();
  choose_decimal_mark(format);
}

RecordReader::~RecordReader() = default;

// Whether the whole file keeps to the quoting of CSV, if tabs separate its cells. Two stray quotes would seem
// to, and join the rows between them.
bool RecordReader::is_quoted_soundly(const TextFormat& format) const try {
  const auto joins_rows = [holds_lines = plain_extension(path_) == ".txt"](const std::string& cell) {
    return cell.find('\n') != std::string::npos && (holds_lines || cell.find('\t') != std::string::npos);
  };
  Splitter splitter(text_, '\t', path_, format);
  for (Record record; splitter.next(record);) {
    if (std::ranges::any_of(record.cells, joins_rows)) return false;
  }
  return true;
} catch (const InputError&) {
  return false;
}

void RecordReader::skip_titles(bool allows_lineages) {
  full_width_ = usual_width(sample_).cells;
  // One column with a separator after it is no run of titles.
  if (std::ranges::all_of(sample_, [&](const Record& record) {
        return filled_cells(record) == 1 && std::ssize(record.cells) == full_width_;
      }))
    return;
  while (sample_.size() > 1 && titles_.size() < most_title_lines) {
    Record& first = sample_.front();
    if (is_header_without_corner(first, sample_[1], full_width_)) first.cells.insert(first.cells.begin(), "");
    const bool lacks_only_margin = std::ssize(first.cells) < full_width_ &&
                                   2 * filled_cells(first) > full_width_ &&
                                   filled_cells(first) == filled_cells(sample_[1]);
    if (lacks_only_margin || !is_title(first, full_width_) || (allows_lineages && starts_lineages(sample_)))
      break;
    titles_.push_back(first);
    sample_.erase(sample_.begin());
  }
}

void RecordReader::find_margins() {
  const auto is_blank = [&](Index column) {
    return std::ranges::all_of(sample_, [&](const Record& record) {
      return column >= std::ssize(record.cells) || record.cells[column].empty();
    });
  };
  end_cell_ = full_width_;
  while (end_cell_ > 1 && is_blank(end_cell_ - 1)) --end_cell_;
  while (first_cell_ < end_cell_ - 1 && is_blank(first_cell_)) ++first_cell_;
  for (Record& record : sample_) fit_to_width(record);
}

void RecordReader::fit_to_width(Record& record) const {
  std::vector<std::string>& cells = record.cells;
  if (separator_ == '\t' && std::ssize(cells) < end_cell_) split_spaced_numbers(cells, end_cell_);
  while (std::ssize(cells) > end_cell_ && cells.back().empty()) cells.pop_back();
  if (std::ssize(cells) != end_cell_ ||
      !std::all_of(cells.begin(), cells.begin() + first_cell_, std::mem_fn(&std::string::empty))) {
    throw InputError("{}:{}: received {}, expected {} as in the other rows (the file is {})", path_.string(),
                     record.line, counted(std::ssize(cells), "cell"), end_cell_ - first_cell_, description());
  }
  cells.erase(cells.begin(), cells.begin() + first_cell_);
}

void RecordReader::choose_decimal_mark(const TextFormat& format) {
  decimal_comma_ = format.decimal_comma.value_or(false);
  if (format.decimal_comma) return;
  std::string first_ambiguous;
  Index commas_over_points = 0;
  for (const Record& record : sample_) {
    for (const std::string& cell : record.cells) {
      if (cell.find('.') != std::string::npos && parse_number(cell)) --commas_over_points;
      if (cell.find(',') == std::string::npos || !number_with_comma(cell)) continue;
      ++commas_over_points;
      decimal_comma_ = decimal_comma_ || !may_group_thousands(cell);
      if (first_ambiguous.empty())
        first_ambiguous = fmt::format("{}:{}: {}", path_.string(), record.line, excerpt(cell));
    }
  }
  if (commas_over_points > 0 && !decimal_comma_) {
    throw InputError(
        "{} may have a decimal comma or a thousands separator; {}save the numbers with a decimal point and "
        "without thousands separators",
        first_ambiguous,
        format.section.empty() ? ""
                               : fmt::format("set {}.decimal_comma to true or false, or ", format.section));
  }
  decimal_comma_ = commas_over_points > 0;
}

bool RecordReader::next(Record& record) {
  if (sample_given_ < sample_.size()) {
    record = sample_[sample_given_++];
    return true;
  }
  if (!splitter_->next(record)) return false;
  fit_to_width(record);
  return true;
}

std::vector<std::string> RecordReader::commented_header() const {
  std::string_view line = splitter_->leading_comment();
  if (line.starts_with('#')) line.remove_prefix(1);
  if (line.find('"') != std::string_view::npos || !titles_.empty()) return {};
  Record header;
  Splitter(line, separator_, path_, {std::nullopt, std::nullopt, std::nullopt, false}).next(header);
  const bool fits = width() > 1 && filled_cells(header) == width() && std::ssize(header.cells) == width() &&
                    numeric_cells(header) == 0;
  return fits ? header.cells : std::vector<std::string>();
}

std::optional<double> RecordReader::number(std::string_view cell) const {
  return decimal_comma_ ? number_with_comma(trim(cell)) : parse_number(trim(cell));
}

bool RecordReader::looks_numeric(Index column) const {
  // Digits with punctuation count, so that "1,234.5" or "12%" is an error and not a category.
  const auto looks_like_number = [](std::string_view cell) {
    return cell.find_first_of("0123456789") != std::string_view::npos &&
           cell.find_first_not_of("0123456789+-.,%$€£−' \u00A0\u202F()") == std::string_view::npos;
  };

  Index numbers_over_words = 0;
  for (std::size_t i = sample_.size() > 1 ? 1 : 0; i < sample_.size(); ++i) {
    const std::string& cell = sample_[i].cells[column];
    if (!marks_missing_value(cell) && cell != "-")
      numbers_over_words += number(cell) || looks_like_number(cell) ? 1 : -1;
  }
  return numbers_over_words >= 0;
}

std::string RecordReader::description() const {
  std::string text = fmt::format("{}-separated",
                                 std::ranges::find(separators, separator_, &NamedSeparator::character)->name);
  if (decimal_comma_) text += ", decimal commas";
  if (!quotes_cells_ && separator_ == '\t') text += ", quotes taken as text";
  std::vector<Index> lines(titles_.size());
  std::ranges::transform(titles_, lines.begin(), &Record::line);
  if (!lines.empty()) text += fmt::format(", title on line {} skipped", fmt::join(lines, ", "));
  if (splitter_->comment_lines() > 0) text += ", " + counted(splitter_->comment_lines(), "comment line");
  return text;
}

std::vector<std::string> RecordReader::warnings() const {
  const auto recurs = [&](const std::string& cell) {
    return !cell.empty() && std::ranges::any_of(sample_, [&](const Record& row) {
      return std::ranges::count(row.cells, cell) > 0;
    });
  };
  std::vector<std::string> found;
  for (const Record& title : titles_) {
    const bool is_about_as_wide = filled_cells(title) > 1 && std::abs(filled_cells(title) - width()) <= 1;
    if (!is_about_as_wide && std::ranges::none_of(title.cells | std::views::take(most_title_lines), recurs))
      continue;
    found.push_back(fmt::format("{}:{}: {} is skipped as a title; if it is a row, give it {} like the others",
                                path_.string(), title.line,
                                excerpt(fmt::to_string(fmt::join(title.cells, std::string(1, separator_)))),
                                counted(width(), "cell")));
  }
  return found;
}

}  // namespace horo
