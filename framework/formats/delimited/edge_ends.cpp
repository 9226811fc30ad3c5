#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/formats/delimited/cell_table.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

using ColumnPair = std::pair<Index, Index>;

// From 0 to 1. One range of numbers lies within another by chance, so numbers must overlap both ways.
double overlap_of(const CellTable& table, ColumnPair columns) {
  const auto [first, second] = columns;
  const auto [least, most] =
      std::minmax({table.fraction_found(first, second), table.fraction_found(second, first)});
  return table.is_numeric(first) && table.is_numeric(second) ? least : most;
}

std::size_t fewer_values_of(const CellTable& table, ColumnPair columns) {
  return std::min(table.distinct(columns.first).size(), table.distinct(columns.second).size());
}

bool starts_with_own_id(const CellTable& table) {
  return is_one_of(table.heading(0), {"id", "edge_id", "row_id"}) &&
         std::ssize(table.distinct(0)) == table.rows();
}

// Such as those of user_id and item_id, beside the table's own id.
std::optional<ColumnPair> foreign_keys(const CellTable& table) {
  std::vector<Index> keys = indices(table.width());
  std::erase_if(keys, [&](Index column) {
    return !is_id_heading(table.heading(column)) ||
           (column == 0 && std::ssize(table.distinct(0)) == table.rows());
  });
  return keys.size() == 2 && fewer_values_of(table, {keys[0], keys[1]}) > 1
             ? std::optional(ColumnPair(keys[0], keys[1]))
             : std::nullopt;
}

std::optional<ColumnPair> likelier_ends(const CellTable& table, ColumnPair ends,
                                        const GraphRequest& request) {
  const double own = overlap_of(table, ends);
  const bool are_named =
      is_start_heading(table.heading(ends.first)) && is_end_heading(table.heading(ends.second));
  if (own >= 0.5 || (are_named && own > 0)) return std::nullopt;
  std::optional<ColumnPair> found = are_named ? std::nullopt : foreign_keys(table);
  const double enough = std::max(0.5, 2 * own);
  for (Index second = 1; second < table.width() && !found; ++second) {
    for (Index first = 0; first < second && !found; ++first) {
      const auto has = [&](Index column) { return column == first || column == second; };
      // Two columns of kinds or ratings overlap too, but have few values.
      if (2 * fewer_values_of(table, {first, second}) < fewer_values_of(table, ends) ||
          request.is_weight(table.heading(second)) || (are_named && !has(ends.first) && !has(ends.second)))
        continue;
      if (overlap_of(table, {first, second}) >= enough) found = {first, second};
    }
  }
  if (!found && ends.first == 0 && starts_with_own_id(table) && !request.is_weight(table.heading(2)))
    found = {1, 2};
  return found == ends || found == ColumnPair(ends.second, ends.first) ? std::nullopt : found;
}

}  // namespace

void check_ends(const CellTable& table, std::pair<Index, Index> ends, const GraphRequest& request,
                const Log& log) {
  const std::optional<ColumnPair> other = likelier_ends(table, ends, request);
  if (!other) return;
  const std::string message = fmt::format(
      "{}: the edges may join {} to {}, or {} to {}; set data.from={} data.to={}, or data.from={} data.to={}",
      table.path().string(), table.title(other->first), table.title(other->second), table.title(ends.first),
      table.title(ends.second), other->first + 1, other->second + 1, ends.first + 1, ends.second + 1);
  if (starts_with_own_id(table) || (!table.is_numeric(other->first) && overlap_of(table, *other) >= 0.5))
    throw InputError("{}", message);
  log.warn(message + ", which is how it is read now");
}

}  // namespace horo
