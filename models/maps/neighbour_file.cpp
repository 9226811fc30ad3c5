#include <cmath>
#include <ranges>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/maps/neighbour_file.hpp>

namespace horo {
namespace {

// For each row, others with the keys that order them.
using Ranked = std::vector<std::vector<std::pair<double, Node>>>;

double as_distance(double value, Index row, const std::string& where) {
  if (!(value >= 0)) throw InputError("{}: row {}: received {}, expected a distance", where, row + 1, value);
  return value;
}

void require_same_names(const std::vector<std::string>& names, const Samples& samples,
                        const std::string& where) {
  if (names.size() != samples.names.size()) return;
  if (const auto [given, own] = std::ranges::mismatch(names, samples.names); given != names.end())
    throw InputError("{}: row {}: received {}, expected {}; the rows must be in the order of the table",
                     where, given - names.begin() + 1, excerpt(*given), excerpt(*own));
}

Ranked by_distances(const SparseEntries& entries, const std::string& where) {
  Ranked ranked(entries.rows);
  for (Index k = 0; k < entries.values.size(); ++k)
    ranked[entries.row_of[k]].emplace_back(as_distance(entries.values[k], entries.row_of[k], where),
                                           entries.column_of[k]);
  return ranked;
}

// A square table holds all distances, and any other the numbers of rows.
Ranked by_table(const Tensor& table, Index most, const std::string& where) {
  const Index rows = table.rows();
  const bool is_square = table.width() == rows;
  const double first = !is_square && max(table).item() == static_cast<double>(rows) ? 1 : 0;
  Ranked ranked(rows);
  for (Index row = 0; row < rows; ++row) {
    for (Index k = 0; k < table.width(); ++k) {
      const double value = table.at(row * table.width() + k) - first;
      if (!is_square && (value != std::floor(value) || value < 0 || value >= static_cast<double>(rows)))
        throw InputError("{}: row {}: received {}, expected the number of a row, from {} to {}", where,
                         row + 1, value + first, first, static_cast<double>(rows - 1) + first);
      ranked[row].emplace_back(is_square ? as_distance(value, row, where) : static_cast<double>(k),
                               is_square ? k : static_cast<Index>(value));
    }
    std::ranges::sort(ranked[row]);
    if (is_square) ranked[row].resize(std::min(most + 1, rows));
    ranked[row].shrink_to_fit();
  }
  return ranked;
}

Ranked read_ranked(const Options& data, const Samples& samples, Index most) {
  const std::string where = data.where("neighbours");
  require_data_file(data, "neighbours");
  FileFormat format;
  if (data.has("neighbours_array")) format.array = data.text("neighbours_array");
  if (format.array.ends_with("connectivities"))
    throw InputError("{}: received {}, which holds similarities, expected distances such as obsp/distances",
                     data.where("neighbours_array"), excerpt(format.array));
  const TableContents contents = read_table_contents(data.path("neighbours"), format);
  Ranked ranked;
  if (contents.matrix) require_same_names(contents.matrix->row_names, samples, where);
  if (contents.matrix && contents.matrix->sparse) {
    const SparseEntries& entries = *contents.matrix->sparse;
    if (entries.rows != entries.columns)
      throw InputError("{}: received a sparse matrix of {} × {}, expected a square one of distances", where,
                       entries.rows, entries.columns);
    ranked = by_distances(entries, where);
  } else if (contents.matrix) {
    ranked = by_table(contents.matrix->dense.view({contents.matrix->rows(), contents.matrix->columns()}),
                      most, where);
  } else {
    const auto file = TableFile::open_as(data.path("neighbours"), format);
    std::vector<Index> columns = indices(file->width());
    std::vector<Index> of_names;
    if (!file->looks_numeric(0) || (!file->names().empty() && is_name_heading(file->names().front()))) {
      of_names = {0};
      columns.erase(columns.begin());
    }
    const auto cells = file->read(columns, of_names, std::nullopt);
    if (!of_names.empty()) require_same_names(cells.texts.front(), samples, where);
    ranked = by_table(cells.numbers, most, where);
  }
  return ranked;
}

}  // namespace

std::vector<std::vector<Node>> read_neighbour_file(const Options& data, const TableDataset& table, Index most,
                                                   const Log& log) {
  const std::string where = data.where("neighbours");
  const Index rows = table.samples.rows();
  if (std::ssize(table.split.train) < rows)
    throw InputError(
        "{}: received neighbours beside held-out rows, expected data.test and data.validation to be 0",
        where);
  Ranked ranked = read_ranked(data, table.samples, most);
  if (std::ssize(ranked) != rows)
    throw InputError("{}: received {}, expected one for each of the table's {}", where,
                     counted(std::ssize(ranked), "row"), rows);

  std::vector<std::vector<Node>> nearest(rows);
  Index total = 0;
  for (Index row = 0; row < rows; ++row) {
    std::ranges::sort(ranked[row]);
    for (const Node other : ranked[row] | std::views::values) {
      if (other != row && std::ssize(nearest[row]) < most) nearest[row].push_back(other);
    }
    if (nearest[row].empty())
      throw InputError("{}: row {}: received no other row, expected some neighbours", where, row + 1);
    total += std::ssize(nearest[row]);
  }
  log.note(fmt::format("{} gives {:.1f} neighbours a row, of the {} that model.neighbours allows",
                       data.path("neighbours").filename().string(),
                       static_cast<double>(total) / static_cast<double>(rows), most));
  return nearest;
}

}  // namespace horo
