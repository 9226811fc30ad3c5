#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/cell_table.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

std::optional<EdgeColumns> triple_columns_by_headings(const CellTable& table) {
  const auto headed = [&](std::initializer_list<std::string_view> words) -> std::optional<Index> {
    const auto found = std::ranges::find_if(
        table.headings(), [&](const std::string& heading) { return is_one_of(heading, words); });
    return found == table.headings().end() ? std::nullopt : std::optional(found - table.headings().begin());
  };
  EdgeColumns columns{true, headed({"head", "subject", "h", "s"}), headed({"tail", "object", "t", "o"}),
                      std::nullopt, headed({"relation", "predicate", "r", "p"})};
  return columns.from && columns.to && columns.relation ? std::optional(columns) : std::nullopt;
}

EdgeColumns triple_columns_in_order(const CellTable& table) {
  return {!table.headings().empty(), 0, 2, std::nullopt, 1};
}

}  // namespace

// A few relations stand between two columns of the same nodes.
std::optional<EdgeColumns> find_triple_columns(const CellTable& table) {
  if (auto columns = triple_columns_by_headings(table)) return columns;
  if (table.width() != 3 || table.is_numeric(0) != table.is_numeric(2)) return std::nullopt;
  const std::size_t relations = table.distinct(1).size();
  if (relations >= table.distinct(0).size() || relations >= table.distinct(2).size() ||
      table.fraction_found(1, 0) > 0.1)
    return std::nullopt;
  if (std::max(table.fraction_found(0, 2), table.fraction_found(2, 0)) >= 0.1)
    return table.is_numeric(1) ? std::nullopt : std::optional(triple_columns_in_order(table));
  if (table.is_numeric(1) || 2 * relations > table.distinct(2).size()) return std::nullopt;
  throw InputError(
      "{}: {} has few values, such as {}, so it may hold relations or the ends of edges; set data.format to "
      "triples or to edges",
      table.path().string(), table.title(1), excerpt(table.text(table.cells(1).front())));
}

GraphFile read_triples(const Path& path, std::string text, const GraphRequest& request) {
  const CellTable table(path, text, request);
  const std::optional<EdgeColumns> headed = triple_columns_by_headings(table);
  if (!headed && table.width() != 3)
    throw InputError("{}: received {}, expected head, relation and tail", path.string(),
                     counted(table.width(), "column"));
  return read_edge_rows(path, std::move(text), request, headed.value_or(triple_columns_in_order(table)));
}

}  // namespace horo
