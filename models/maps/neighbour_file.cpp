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

Ranked by_distances(const SparseEntries& entries) {
  Ranked ranked(entries.rows);
  for (Index k = 0; k < entries.values.size(); ++k)
    ranked[entries.row_of[k]].emplace_back(entries.values[k], entries.column_of[k]);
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
      ranked[row].emplace_back(is_square ? value : static_cast<double>(k),
                               is_square ? k : static_cast<Index>(value));
    }
    std::ranges::sort(ranked[row]);
    if (is_square) ranked[row].resize(std::min(most + 1, rows));
    ranked[row].shrink_to_fit();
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
  require_data_file(data, "neighbours");
  FileFormat format;
  if (data.has("neighbours_array")) format.array = data.text("neighbours_array");
  const TableContents contents = read_table_contents(data.path("neighbours"), format);
  Ranked ranked;
  if (contents.matrix && contents.matrix->sparse) {
    const SparseEntries& entries = *contents.matrix->sparse;
    if (entries.rows != entries.columns)
      throw InputError("{}: received a sparse matrix of {} × {}, expected a square one of distances", where,
                       entries.rows, entries.columns);
    ranked = by_distances(entries);
  } else if (contents.matrix) {
    ranked = by_table(contents.matrix->dense.view({contents.matrix->rows(), contents.matrix->columns()}),
                      most, where);
  } else {
    const auto file = TableFile::open_as(data.path("neighbours"), format);
    std::vector<Index> columns = indices(file->width());
    if (!file->names().empty() && is_name_heading(file->names().front())) columns.erase(columns.begin());
    ranked = by_table(file->read(columns, {}, std::nullopt).numbers, most, where);
  }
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
