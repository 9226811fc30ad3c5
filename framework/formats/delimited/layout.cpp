// The rules that tell the layouts of a graph in plain text apart.
#include <array>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/cell_table.hpp>
#include <horo/framework/formats/delimited/lines.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

// A title or a damaged row does not make a table ragged.
bool is_ragged(const std::string& text, const TextFormat& format) {
  constexpr std::size_t sampled = 1000;
  std::map<std::size_t, Index> rows_of_length;
  const auto rows = split_adjacency_lines(data_lines(text, format, sampled), format);
  for (const auto& names : rows) ++rows_of_length[names.size()];
  Index usual = 0;
  for (const auto& [length, count] : rows_of_length) usual = std::max(usual, count);
  return std::ssize(rows) - usual > std::max<Index>(2, usual / 20);
}

// Names with spaces, quotes and empty cells make the lines of a table look ragged too.
bool is_table(const Path& path, const std::string& text, const TextFormat& format) try {
  return RecordReader(path, text, format).warnings().empty();
} catch (const InputError&) {
  return false;
}

// Each line starts with a node of its own, and nearly all of the other names start a line too.
bool is_adjacency_list(const std::string& text, const TextFormat& format) {
  const auto rows = split_adjacency_lines(data_lines(text, format), format);
  std::set<std::string_view> starts;
  std::set<std::string_view> others;
  for (const auto& names : rows) {
    if (!starts.insert(names.front()).second) return false;
    others.insert(names.begin() + 1, names.end());
  }
  return 10 * std::ranges::count_if(others, [&](std::string_view name) { return starts.contains(name); }) >=
         9 * std::ssize(others);
}

// A few roots start the lines, and come nowhere else.
bool are_lineages(const std::string& text, const TextFormat& format) {
  const auto rows = split_adjacency_lines(data_lines(text, format), format);
  std::set<std::string_view> roots;
  for (const auto& names : rows) roots.insert(names.front());
  const auto repeats_root = [&](const auto& names) {
    return names.size() > 1 && names[1] != names[0] && roots.contains(names[1]);
  };
  return 2 * roots.size() <= rows.size() && std::ranges::none_of(rows, repeats_root);
}

// A matrix has numbers in every column but the first, and is square or has two rows.
std::optional<std::string> layout_of_numbers(RecordReader& reader) {
  const Index width = reader.width();
  for (Index column = 1; column < width; ++column) {
    if (!reader.looks_numeric(column)) return std::nullopt;
  }
  const std::vector<std::string>& top = reader.sample().front().cells;
  const bool has_names = !reader.looks_numeric(0);
  const bool names_match = reader.sample().size() > 1 && reader.sample()[1].cells[0] == top[1] &&
                           !reader.number(top[0]) && !top[1].empty();
  if (width < 4 && !names_match) return std::nullopt;
  Index rows = 0;
  for (Record record; rows <= width + 1 && reader.next(record);) ++rows;
  // The names of the rows and those of the columns each add a line.
  const bool has_header = top[0].empty() || !reader.number(top.back()) ||
                          (top[0] == "0" && top.back() == std::to_string(width - 1) && rows != width);
  if (names_match ? rows == width
                  : rows - (has_header ? 1 : 0) == width - (has_names || top[0].empty() ? 1 : 0))
    return "adjacency_matrix";
  if (rows - (has_header ? 1 : 0) == 2 && width > 3) return "edge_index";
  if (!has_names || width < 4 || names_match) return std::nullopt;
  throw InputError(
      "{}: received names and then {} columns of numbers, which may be a matrix or a table of features, "
      "expected edges; "
      "set data.format=adjacency_matrix, or data.from and data.to",
      reader.path().string(), width - 1);
}

// It tells the distances between two or three points from as many edges.
bool has_zero_diagonal(const RecordReader& reader) {
  return std::ssize(reader.sample()) == reader.width() &&
         std::ranges::all_of(indices(reader.width()),
                             [&](Index i) { return reader.number(reader.sample()[i].cells[i]) == 0; });
}

bool names_both_ends(const std::vector<std::string>& top) {
  return std::ranges::any_of(top, is_start_heading) && std::ranges::any_of(top, is_end_heading);
}

// Paths may only describe the edges or the nodes of a table.
bool has_ends_beside_paths(const Path& path, const std::string& text, const GraphRequest& request) try {
  const RecordReader reader(path, text, request.format);
  const std::vector<std::string>& top = reader.sample().front().cells;
  if (reader.width() < 3 || !reader.warnings().empty()) return false;
  if (names_both_ends(top) || std::ranges::any_of(top, is_parent_heading)) return true;
  const CellTable table(path, text, request);
  return std::max(table.fraction_found(0, 1), table.fraction_found(1, 0)) >= 0.5 &&
         (!table.is_numeric(0) || !request.wants_hierarchy());
} catch (const InputError&) {
  return false;
}

// Whether a third column could hold nodes. Weights and times have fractions, or stand beside names.
bool may_have_other_ends(const RecordReader& reader, const GraphRequest& request) {
  const std::vector<std::string>& top = reader.sample().front().cells;
  const auto may_hold_nodes = [&](Index column) {
    if (!reader.looks_numeric(column)) return true;
    return !names_both_ends(top) && !request.is_weight(top[column]) && !marks_missing_value(top[column]) &&
           std::ranges::all_of(std::span(reader.sample()).subspan(1), [&](const Record& row) {
             return parse_integer(row.cells[column]).has_value();
           });
  };
  return reader.width() <= CellTable::most_columns &&
         (names_both_ends(top) ? std::ranges::count_if(indices(reader.width()), may_hold_nodes) > 2
                               : std::ranges::any_of(indices(reader.width()),
                                                     [&](Index j) { return j > 1 && may_hold_nodes(j); }));
}

// Beside two ends, as in `sender, receiver, manager`, a parent only describes one of them.
bool lists_parents(const CellTable& table, const GraphRequest& request) {
  const std::optional<EdgeColumns> found = find_parent_columns(table, request);
  return found &&
         (found->to < 2 || table.fraction_determining(*found->from, found->from == 0 ? 1 : 0) >= 0.9);
}

// Nothing for edges.
std::optional<std::string> layout_by_columns(const CellTable& table, const GraphRequest& request) {
  const bool ends_overlap = std::max(table.fraction_found(0, 1), table.fraction_found(1, 0)) >= 0.5;
  const bool has_parent_heading = std::ranges::any_of(table.headings(), is_parent_heading);
  // In a network, one row for each node is too common to be a sign.
  if ((has_parent_heading || request.wants_hierarchy() || !ends_overlap) &&
      (has_parent_heading || !find_triple_columns(table)) && lists_parents(table, request))
    return "parents";
  if (find_triple_columns(table)) return "triples";
  if (!ends_overlap && request.wants_hierarchy() && find_level_columns(table).size() >= 3) return "levels";
  return std::nullopt;
}

std::string layout_of_table(const Path& path, const std::string& text, const GraphRequest& request,
                            const Log& log) {
  RecordReader reader(path, text, request.format);
  const Index width = reader.width();
  const std::vector<std::string>& top = reader.sample().front().cells;
  if (width == 1) {
    const bool has_paths = std::ranges::any_of(std::array{">", "::", "/", "\\"}, [&](const char* mark) {
      return holds_paths(path, text, request.format, mark);
    });
    return has_paths ? "paths" : "edges";
  }
  if (request.wants_lengths() && has_zero_diagonal(reader)) return "adjacency_matrix";
  // An id and then a lineage, as QIIME and GTDB write them.
  const bool names_ends = names_both_ends(top);
  const std::string& second = reader.sample().back().cells[1];
  if (!names_ends && request.wants_hierarchy() && !is_parent_heading(top[0]) && !is_parent_heading(top[1]) &&
      std::ranges::count(second, ';') > 1 && holds_paths(path, text, request.format, ";"))
    return "paths";
  const bool names_parent = std::ranges::any_of(top, [&](const std::string& heading) {
    return is_parent_heading(heading) && (!names_ends || is_end_heading(heading));
  });
  if (width == 2) {
    const auto marks_root = [](const Record& row) {
      return marks_no_parent(row.cells[1]) && row.cells[1] != "0" && !row.cells[1].empty();
    };
    return is_parent_heading(top[1]) && std::ranges::any_of(reader.sample(), marks_root) ? "parents"
                                                                                         : "edges";
  }
  if (const auto layout = names_parent || names_ends ? std::nullopt : layout_of_numbers(reader))
    return *layout;
  const bool is_weighted_list = width == 3 && (reader.number(top[2]) || marks_missing_value(top[2])) &&
                                reader.looks_numeric(0) == reader.looks_numeric(1) && reader.looks_numeric(2);
  const bool holds_edges =
      width > CellTable::most_columns || (!names_parent && (names_ends || is_weighted_list));
  if (holds_edges && !may_have_other_ends(reader, request)) return "edges";

  const CellTable table(path, text, request);
  if (const auto layout = holds_edges ? std::nullopt : layout_by_columns(table, request)) return *layout;
  // In a tree, the parents are so few that any whole weights may overlap them.
  if (!is_weighted_list || !request.wants_hierarchy())
    check_ends(table, ends_of_edge_rows(path, text, request), request, log);
  return "edges";
}

}  // namespace

std::string choose_layout(const Path& path, const std::string& text, const GraphRequest& request,
                          const Log& log) {
  const Options& data = request.data;
  const TextFormat& format = request.format;
  if (!request.list("levels").empty()) return "levels";
  if (!request.list("relation").empty()) return "triples";
  if (data.has("path_separator")) return "paths";
  if (data.has("from") || data.has("to")) return "edges";
  if (holds_paths(path, text, format, " > ") && !has_ends_beside_paths(path, text, request)) return "paths";
  if (plain_extension(path) == ".adjlist") return "adjacency_list";
  if (is_ragged(text, format)) {
    if (is_adjacency_list(text, format) && !request.wants_hierarchy()) return "adjacency_list";
    if (!is_table(path, text, format)) {
      if (request.wants_hierarchy() && are_lineages(text, format)) return "paths";
      if (request.wants_lengths())
        throw InputError(
            "{}: received lines of many lengths, expected edges or a square matrix; write a triangle's other "
            "half too, or set data.format=adjacency_list",
            path.string());
      throw InputError(
          "{}: received lines of many lengths, expected a table; set data.format to adjacency_list or to "
          "paths, or to edges to find the first row that differs",
          path.string());
    }
  }
  return layout_of_table(path, text, request, log);
}

bool is_likely_graph(const std::string& layout, const Path& path, const std::string& text,
                     const TextFormat& format) {
  if (layout != "edges" && layout != "parents") return true;
  const RecordReader reader(path, text, format);
  const std::vector<std::string>& top = reader.sample().front().cells;
  if (std::ranges::count_if(top, is_node_heading) >= 2 || std::ranges::any_of(top, is_parent_heading))
    return true;
  if (reader.width() != 2 && reader.width() != 3) return false;
  // Nodes are names or whole numbers; measurements have fractional parts.
  const auto is_measurement = [&](const std::string& cell) {
    return reader.number(cell) && std::fmod(*reader.number(cell), 1) != 0;
  };
  return layout == "parents" ||
         (reader.looks_numeric(0) == reader.looks_numeric(1) &&
          std::ranges::none_of(reader.sample(), [&](const Record& record) {
            return reader.looks_numeric(0) &&
                   std::ranges::any_of(std::span(record.cells).first(2), is_measurement);
          }));
}

}  // namespace horo
