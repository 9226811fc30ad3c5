#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/lines.hpp>
#include <horo/framework/formats/hierarchies/path_tree.hpp>

namespace horo {
namespace {

constexpr std::size_t sampled_path_lines = 200;

bool has_part(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool most_lines_have(const std::vector<Line>& lines, std::string_view separator) {
  return 2 * std::ranges::count_if(lines, [&](const Line& line) { return has_part(line.text, separator); }) >=
         std::max<Index>(std::ssize(lines), 1);
}

// The separator of the table that holds the paths; nothing if each line is one path.
std::optional<char> separator_around_paths(const std::vector<Line>& lines, const TextFormat& format,
                                           std::string_view separator) {
  if (format.separator)
    return has_part(separator, std::string(1, *format.separator)) ? std::nullopt : format.separator;
  for (const char mark : {'\t', ';', ',', '|'}) {
    // A comma before a space is part of a name.
    const auto is_prose = [&](const Line& line) {
      return mark == ',' && has_part(line.text, ", ") && !has_part(line.text, "\"");
    };
    const auto is_one_cell = [&](const Line& line) {
      return !has_part(line.text, std::string(1, mark)) ||
             (line.text.starts_with('"') && line.text.find('"', 1) == line.text.size() - 1);
    };
    if (!has_part(separator, std::string(1, mark)) && std::ranges::none_of(lines, is_prose) &&
        10 * std::ranges::count_if(lines, is_one_cell) <= std::ssize(lines))
      return mark;
  }
  return std::nullopt;
}

std::vector<Index> columns_of_paths(const RecordReader& reader, std::string_view separator) {
  std::vector<Index> columns = indices(reader.width());
  std::erase_if(columns, [&](Index column) {
    return 4 * std::ranges::count_if(
                   reader.sample(),
                   [&](const Record& row) { return has_part(row.cells[column], separator); }) <
           std::ssize(reader.sample());
  });
  return columns;
}

struct PathRow {
  std::string id;
  std::string path;
};

// Such as "537 - " in "537 - Baby & Toddler". Empty if the line starts with none.
std::string_view leading_id(std::string_view line) {
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  for (const std::string_view mark : {" - ", ",", "\t"}) {
    if (digits > 0 && line.substr(digits).starts_with(mark)) return line.substr(0, digits + mark.size());
  }
  return "";
}

std::vector<PathRow> rows_of_lines(const std::vector<Line>& lines) {
  const auto has_id = [](const Line& line) { return !leading_id(line.text).empty(); };
  const bool have_ids = lines.size() > 1 && std::all_of(lines.begin() + 1, lines.end(), has_id);
  std::vector<PathRow> rows;
  for (const Line& line : lines) {
    const std::string_view id = have_ids ? leading_id(line.text) : "";
    rows.push_back({std::string(id.substr(0, id.find_first_not_of("0123456789"))),
                    std::string(unquoted(trim(line.text.substr(id.size()))))});
  }
  return rows;
}

std::vector<PathRow> rows_of_table(RecordReader& reader, std::string_view separator, GraphFile& file) {
  const std::vector<Index> columns = columns_of_paths(reader, separator);
  if (columns.size() != 1)
    throw InputError("{}: received {} of paths, expected one", reader.path().string(),
                     counted(std::ssize(columns), "column"));
  file.description += fmt::format(" in column {}; {}", columns[0] + 1, reader.description());
  file.warnings = reader.warnings();
  std::vector<PathRow> rows;
  for (Record record; reader.next(record);)
    rows.push_back({columns[0] > 0 ? record.cells[0] : "", record.cells[columns[0]]});
  return rows;
}

std::vector<std::string_view> parts_of_path(std::string_view path, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start <= path.size(); start = end + separator.size()) {
    end = std::min(path.find(separator, start), path.size());
    std::string_view part = trim(path.substr(start, end - start));
    // Paths that are copied from a web page have no-break spaces around their separators.
    if (part.starts_with("\u00A0")) part.remove_prefix(2);
    if (part.ends_with("\u00A0")) part.remove_suffix(2);
    part = unquoted(part);
    // Greengenes and GTDB write a rank that is not known as "g__".
    if (!part.empty() && !(part.size() == 3 && part.ends_with("__"))) parts.push_back(part);
  }
  return parts;
}

std::string separator_of_paths(const Path& path, const std::vector<Line>& lines,
                               const GraphRequest& request) {
  if (request.data.has("path_separator") && !request.data.text("path_separator").empty())
    return request.data.text("path_separator");
  for (const char* separator : {" > ", " → ", ">", "::", ";", "|", "/", "\\", "\t", ","}) {
    if (most_lines_have(lines, separator)) return separator;
  }
  throw InputError(
      "{}: received no separator in most lines, expected paths such as A > B > C; data.path_separator names "
      "another",
      path.string());
}

// A first line is a heading if it is no path, and no other path starts with it.
bool starts_with_heading(const std::vector<PathRow>& rows, std::string_view separator) {
  if (rows.size() < 2) return false;
  const std::vector<std::string_view> first = parts_of_path(rows[0].path, separator);
  return !first.empty() && (first.size() == 1 || separator == "\t" || separator == ",") &&
         std::none_of(rows.begin() + 1, rows.end(),
                      [&](const PathRow& row) { return has_part(row.path, first[0]); });
}

}  // namespace

bool holds_paths(const Path& path, const std::string& text, const TextFormat& format,
                 std::string_view separator) {
  const std::vector<Line> lines = data_lines(text, format, sampled_path_lines);
  if (!most_lines_have(lines, separator)) return false;
  TextFormat of_table = format;
  of_table.separator = separator_around_paths(lines, format, separator);
  return !of_table.separator || columns_of_paths(RecordReader(path, text, of_table), separator).size() == 1;
}

GraphFile read_paths(const Path& path, std::string text, const GraphRequest& request) {
  const std::vector<Line> sample = data_lines(text, request.format, sampled_path_lines);
  const std::string separator = separator_of_paths(path, sample, request);
  GraphFile file{{},
                 fmt::format(" along paths with {} between the levels",
                             separator == "\t" ? "tabs" : excerpt(trim(separator)))};
  TextFormat of_table = request.format;
  of_table.separator = separator_around_paths(sample, request.format, separator);
  std::vector<PathRow> rows;
  if (of_table.separator) {
    RecordReader reader(path, std::move(text), of_table);
    rows = rows_of_table(reader, separator, file);
  } else {
    rows = rows_of_lines(data_lines(text, request.format));
  }
  if (!rows.empty() && request.format.header.value_or(starts_with_heading(rows, separator))) {
    file.notes.push_back(fmt::format("{} is taken for a heading (data.header)", excerpt(rows.front().path)));
    rows.erase(rows.begin());
  }

  PathTree tree(path.string());
  std::vector<std::string> ids;
  for (const PathRow& row : rows) {
    Node node = no_node;
    for (const std::string_view part : parts_of_path(row.path, separator)) node = tree.child(node, part);
    ids.resize(tree.size());
    if (node != no_node) ids[node] = row.id;
    if (node == no_node) ++file.left_out["rows without a path"];
  }
  const NodeNames different(ids);
  if (std::ssize(rows) != tree.size() || different.size() != tree.size() || different.find("") != no_node) {
    if (different.size() > 1)
      file.notes.emplace_back("the ids are not used, since there is not one for each node");
    ids.clear();
  }
  file.list = tree.edges(request.known, ids);
  return file;
}

}  // namespace horo
