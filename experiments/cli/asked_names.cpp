#include <algorithm>

#include <horo/experiments/cli/asked_names.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/io/text/records.hpp>

namespace horo::cli {

namespace {

// A list of single names has no separator, though a name may hold a comma.
TextFormat format_of(const Path& path, const std::string& bytes, const Query& points, Index width) {
  if (width > 1) return {};
  TextFormat format;
  format.holds_prose = true;
  format.separator = '\t';
  if (std::ranges::none_of(RecordReader(path, bytes, format).sample(),
                           [&](const Record& line) { return points.has(line.cells[0]); }))
    format.separator.reset();
  return format;
}

// A header holds no name, and rows before it are a title. A lone unknown word may be a
// mistyped name, so it must be a usual heading.
const Record* header_of(const RecordReader& reader, const Query& points, Index width) {
  const std::vector<Record>& rows = reader.sample();
  const auto first_question = std::ranges::find_if(rows, [&](const Record& row) {
    return std::ranges::any_of(row.cells, [&](const std::string& cell) { return points.has(cell); });
  });
  const auto heading = std::find_if(rows.begin(), first_question, [](const Record& row) {
    return std::ranges::any_of(row.cells, is_node_heading);
  });
  if (heading != first_question) return &*heading;
  return width > 1 && first_question == rows.begin() + 1 && rows.size() > 1 ? rows.data() : nullptr;
}

// The columns that the header calls child and parent, or the like. Otherwise the first that hold names.
std::vector<Index> columns_of_names(const RecordReader& reader, const Record* header, const Query& points,
                                    Index width) {
  const std::vector<std::string> headings = header != nullptr ? header->cells : std::vector<std::string>();
  const auto start = std::ranges::find_if(headings, is_start_heading);
  const auto end = std::ranges::find_if(headings, is_end_heading);
  if (width == 2 && start != headings.end() && end != headings.end())
    return {start - headings.begin(), end - headings.begin()};
  std::vector<Index> columns = indices(reader.width());
  std::erase_if(columns, [&](Index column) {
    const bool is_row_index = column == 0 && header != nullptr && headings[0].empty();
    return is_row_index || std::ranges::none_of(reader.sample(), [&](const Record& row) {
             return points.has(row.cells[column]);
           });
  });
  if (std::ssize(columns) < width) return indices(width);
  columns.resize(width);
  return columns;
}

TextRows names_in_file(const Path& path, const Query& points, Index width, const Log& log) {
  const std::string bytes = read_file(path);
  RecordReader reader(path, bytes, format_of(path, bytes, points, width));
  if (reader.width() < width)
    throw InputError("{} ({}): received one column, expected two names in each row", path.string(),
                     reader.description());
  const Record* header = header_of(reader, points, width);
  const Index header_line = header != nullptr ? header->line : 0;
  const std::vector<Index> columns = columns_of_names(reader, header, points, width);
  log.note(
      fmt::format("{}: {}, {}", path.filename().string(), reader.description(),
                  header != nullptr ? fmt::format("with a header on line {}", header_line) : "no header"));
  std::ranges::for_each(reader.warnings(), log.warn);

  TextRows rows;
  for (Record record; reader.next(record);) {
    if (record.line <= header_line) continue;
    try {
      for (const std::string& name : rows.emplace_back(picked(record.cells, columns))) points.find(name);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}{}", path.string(), record.line, error.what(),
                       header_line > 0 || rows.size() > 1 ? "" : " If it is a header, call it name.");
    }
  }
  if (rows.empty()) throw InputError("{} has only a header, expected names", path.string());
  return rows;
}

}  // namespace

TextRows asked_names(const Invocation& call, const Query& points, Index width) {
  const Arguments& arguments = call.arguments;
  return arguments.file.empty() ? TextRows{arguments.names}
                                : names_in_file(arguments.file, points, width, call.terminal.log());
}

}  // namespace horo::cli
