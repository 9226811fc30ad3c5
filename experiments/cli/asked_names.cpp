#include <algorithm>

#include <horo/experiments/cli/asked_names.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/io/text/records.hpp>

namespace horo::cli {

namespace {

// The first `width` cells of a row are its names.
TextRows names_in_file(const Path& path, const Query& points, Index width, const Log& log) {
  const std::string bytes = read_file(path);
  TextFormat format;
  format.holds_prose = width == 1;
  // A list of names has no separator, though a name may hold a comma.
  if (width == 1) {
    TextFormat whole_lines = format;
    whole_lines.separator = '\t';
    const RecordReader lines(path, bytes, whole_lines);
    if (std::ranges::any_of(lines.sample(), [&](const Record& line) { return points.has(line.cells[0]); }))
      format = whole_lines;
  }
  RecordReader reader(path, bytes, format);
  if (reader.width() < width)
    throw InputError("{} ({}): received one column, expected two names in each row", path.string(),
                     reader.description());
  std::ranges::for_each(reader.warnings(), log.warn);
  TextRows rows;
  for (Record record; reader.next(record);) {
    record.cells.resize(width);
    if (record.line == reader.sample().front().line &&
        std::ranges::all_of(record.cells, [&](const std::string& cell) {
          return !points.has(cell) && is_node_heading(cell);
        }))
      continue;
    try {
      for (const std::string& name : record.cells) points.find(name);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", path.string(), record.line, error.what());
    }
    rows.push_back(record.cells);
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
