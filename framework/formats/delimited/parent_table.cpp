#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/cell_table.hpp>
#include <horo/framework/formats/delimited/headings.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

bool heading_has(const CellTable& table, Index column, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [heading = lowercase(table.heading(column))](std::string_view part) {
    return heading.find(part) != std::string::npos;
  });
}

// The fraction of the parents in `column` that `key` holds. A root's mark is no parent.
double fraction_referring(const CellTable& table, Index column, Index key) {
  Index found = 0;
  Index missing = 0;
  for (const Node cell : table.distinct(column)) {
    if (table.holds(key, cell)) {
      ++found;
    } else if (!marks_no_parent(table.text(cell))) {
      ++missing;
    }
  }
  return found == 0 ? 0 : static_cast<double>(found) / static_cast<double>(found + missing);
}

// The column whose values the parents are. Row numbers, depths and counts may cover small ids too.
Index key_column_for(const CellTable& table, Index parents) {
  const auto fitness = [&](Index column) {
    if (column == parents || is_parent_heading(table.heading(column)))
      return std::tuple(-1.0, false, false, std::size_t{0});
    const bool has_header = !table.headings().empty();
    return std::tuple(
        fraction_referring(table, parents, column), !has_header || !is_index_heading(table.heading(column)),
        heading_has(table, column, {"id", "code", "key", "child"}), table.distinct(column).size());
  };
  return std::ranges::max(indices(table.width()), {}, fitness);
}

// Without a heading for them, parents are values that repeat and that an earlier column of different values
// holds.
std::optional<Index> parent_column_by_values(const CellTable& table, const GraphRequest& request) {
  std::vector<Index> candidates;
  for (Index column = 0; column < table.width(); ++column) {
    if (std::ssize(table.distinct(column)) == table.rows() || request.is_weight(table.heading(column)))
      continue;
    const Index key = key_column_for(table, column);
    const bool is_index = !table.headings().empty() && is_index_heading(table.heading(key));
    if (key < column && !is_index && std::ssize(table.distinct(key)) == table.rows() &&
        fraction_referring(table, column, key) >= 0.9 && table.fraction_found(column, key) > 0)
      candidates.push_back(column);
  }
  if (candidates.size() < 2) return candidates.empty() ? std::nullopt : std::optional(candidates.front());
  throw InputError(
      "{}: both {} and {} hold values of another column, so either may be the parent; set data.from and "
      "data.to",
      table.path().string(), table.title(candidates[0]), table.title(candidates[1]));
}

std::optional<Index> display_name_column(const CellTable& table, Index key, Index parents) {
  std::optional<Index> found;
  for (Index column = 0; column < table.width(); ++column) {
    if (column == key || column == parents || table.is_numeric(column) ||
        is_parent_heading(table.heading(column)))
      continue;
    if (heading_has(table, column, {"name", "title", "label"})) return column;
    if (!found && 2 * table.distinct(column).size() > table.distinct(key).size()) found = column;
  }
  return found;
}

}  // namespace

std::optional<EdgeColumns> find_parent_columns(const CellTable& table, const GraphRequest& request) {
  const auto setting = [&](const char* key) -> std::optional<Index> {
    if (!request.data.has(key)) return std::nullopt;
    return resolve_column(table.headings(), table.width(), table.path(), request.data.text(key),
                          request.data.where(key));
  };
  std::optional<Index> parents = setting("to");
  const auto headed = std::ranges::find_if(table.headings(), is_parent_heading);
  if (!parents)
    parents = headed != table.headings().end() ? headed - table.headings().begin()
                                               : parent_column_by_values(table, request);
  if (!parents) return std::nullopt;
  const Index key = setting("from").value_or(key_column_for(table, *parents));
  EdgeColumns columns{!table.headings().empty(), key, parents, display_name_column(table, key, *parents)};
  const std::set<Node> keys(table.cells(key).begin(), table.cells(key).end());
  for (const Node cell : table.cells(*parents)) {
    const std::string& text = table.text(cell);
    if (marks_no_parent(text) && !keys.contains(cell) && request.known.find(text) == no_node)
      columns.root_marks.insert(text);
  }
  return columns;
}

GraphFile read_parent_table(const Path& path, std::string text, const GraphRequest& request) {
  const std::optional<EdgeColumns> columns = find_parent_columns(CellTable(path, text, request), request);
  if (!columns)
    throw InputError(
        "{}: received no column that refers to another, expected one of parents; set data.from and data.to",
        path.string());
  return read_edge_rows(path, std::move(text), request, *columns);
}

}  // namespace horo
