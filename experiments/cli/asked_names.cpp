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

// The columns that the header calls child and parent, or the like. Otherwise the first, after any row index.
std::vector<Index> columns_of_names(const RecordReader& reader, bool has_header, const Query& points,
                                    Index width) {
  const std::vector<std::string>& headings = reader.sample().front().cells;
  const auto start = std::ranges::find_if(headings, is_start_heading);
  const auto end = std::ranges::find_if(headings, is_end_heading);
  if (has_header && width == 2 && start != headings.end() && end != headings.end())
    return {start - headings.begin(), end - headings.begin()};
  const bool has_index =
      reader.width() > width &&
      (has_header ? headings[0].empty() : !points.has(headings[0]) && reader.looks_numeric(0));
  std::vector<Index> columns = indices(width);
  for (Index& column : columns) column += has_index ? 1 : 0;
  return columns;
}

TextRows names_in_file(const Path& path, const Query& points, Index width, const Log& log) {
  const std::string bytes = read_file(path);
  RecordReader reader(path, bytes, format_of(path, bytes, points, width));
  if (reader.width() < width)
    throw InputError("{} ({}): received one column, expected two names in each row", path.string(),
                     reader.description());
  // A lone unknown word may be a mistyped name, so it must be a usual heading.
  const std::vector<std::string>& first = reader.sample().front().cells;
  const bool has_header =
      std::ranges::none_of(first, [&](const std::string& cell) { return points.has(cell); }) &&
      (std::ranges::any_of(first, is_node_heading) || (width > 1 && reader.sample().size() > 1));
  const std::vector<Index> columns = columns_of_names(reader, has_header, points, width);
  log.note(fmt::format("{}: {}, {}", path.filename().string(), reader.description(),
                       has_header ? "with the header " + listed(first, 4) : "no header"));
  std::ranges::for_each(reader.warnings(), log.warn);

  Record record;
  if (has_header) reader.next(record);
  TextRows rows;
  while (reader.next(record)) {
    try {
      for (const std::string& name : rows.emplace_back(picked(record.cells, columns))) points.find(name);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}{}", path.string(), record.line, error.what(),
                       has_header || rows.size() > 1 ? "" : " If it is a header, call it name.");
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
