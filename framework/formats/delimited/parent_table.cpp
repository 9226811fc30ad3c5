#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/cell_table.hpp>
#include <horo/framework/formats/headings.hpp>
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

// 2 for a word or a blank, 1 for 0 or for a node that is its own parent, which depths and counts have too,
// else 0.
int sign_of_root(const CellTable& table, Index parents) {
  const std::vector<Node>& keys = table.cells(key_column_for(table, parents));
  int sign = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    const Node cell = table.cells(parents)[row];
    sign = std::max(sign, table.text(cell) == "0" || cell == keys[row] ? 1
                          : marks_no_parent(table.text(cell))          ? 2
                                                                       : 0);
  }
  return sign;
}

// Of several, such as parent_id and parent_name, one of ids whose values another column holds.
std::optional<Index> parent_column_by_heading(const CellTable& table) {
  const auto refers = [&](Index column) {
    return fraction_referring(table, column, key_column_for(table, column)) >= 0.5;
  };
  std::vector<Index> candidates = indices(table.width());
  std::erase_if(candidates, [&](Index column) {
    const std::string heading = table.heading(column);
    if (!is_parent_heading(heading)) return true;
    // A manager may be the number of someone in another table.
    const bool is_plausible = !heading_has(table, column, {"manager"}) || sign_of_root(table, column) > 0;
    return !(is_end_heading(heading) || (refers(column) && is_plausible));
  });
  if (candidates.empty()) return std::nullopt;
  return std::ranges::max(candidates, {}, [&](Index column) {
    const std::string heading = table.heading(column);
    return std::tuple(refers(column), heading_has(table, column, {"parent"}),
                      is_id_heading(heading) || lowercase(heading) == "parent", is_end_heading(heading));
  });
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
  // A department's number or a depth may look like an id. But it marks no root, or it follows from the
  // parent.
  if (candidates.empty()) return std::nullopt;
  const auto root_sign = [&](Index column) { return sign_of_root(table, column); };
  std::erase_if(candidates, [&, most = root_sign(std::ranges::max(candidates, {}, root_sign))](Index column) {
    return root_sign(column) < most;
  });
  const Index finest = std::ranges::max(candidates, {}, [&](Index column) {
    return std::set(table.cells(column).begin(), table.cells(column).end()).size();
  });
  for (const Index other : candidates) {
    if (table.fraction_determining(finest, other) == 1) continue;
    throw InputError(
        "{}: both {} and {} hold values of another column, so either may be the parent; set data.from and "
        "data.to",
        table.path().string(), table.title(std::min(finest, other)), table.title(std::max(finest, other)));
  }
  return finest;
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
  if (!parents) parents = parent_column_by_heading(table);
  if (!parents) parents = parent_column_by_values(table, request);
  if (!parents) return std::nullopt;
  const Index key = setting("from").value_or(key_column_for(table, *parents));
  EdgeColumns columns{!table.headings().empty(), key, parents, display_name_column(table, key, *parents)};
  const std::set<Node> keys(table.cells(key).begin(), table.cells(key).end());
  for (const Node cell : table.cells(*parents)) {
    const std::string& text = table.text(cell);
    if (marks_no_parent(text) && !keys.contains(cell) && request.known.find(text) == no_node)
      columns.root_marks.insert(text);
  }
  // A list of edges has no row for its root, which may be node 0.
  const Index zeros =
      std::ranges::count(table.cells(*parents), "0", [&](Node cell) { return table.text(cell); });
  columns.has_row_for_each_node = table.width() > 2 && !is_start_heading(table.heading(key)) &&
                                  (columns.display_name || (zeros < 2 && !columns.root_marks.empty()));
  if (!columns.has_row_for_each_node) columns.root_marks.erase("0");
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
