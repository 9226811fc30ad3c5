#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/counts/count_checks.hpp>

namespace horo {
namespace {

void check_values(const CountTable& table, const Log& log) {
  constexpr Index checked_cells = 300;
  constexpr double most_logarithm = 20;
  double largest = 0;
  std::optional<std::pair<double, std::string>> odd;
  table.samples.matrix().for_each_row(Random(0, "counts").subset(table.samples.rows(), checked_cells),
                                      [&](const auto& values, Index /*row*/) {
                                        for (std::size_t gene = 0; gene < values.size(); ++gene) {
                                          const double value = values[gene];
                                          largest = std::max(largest, value);
                                          if (value < 0 || (!odd && value != std::floor(value)))
                                            odd = {value, table.genes[gene]};
                                        }
                                      });
  if (!odd) return;
  const auto& [value, gene] = *odd;
  if (value < 0 || largest < most_logarithm)
    throw InputError(
        "{}: received {:g} for {}, as in normalised data, expected raw counts; in an .h5ad file, "
        "data.array=layers/counts or raw/X may have them, and data.ignore leaves out a column that is no "
        "gene",
        table.samples.path.string(), value, excerpt(gene));
  log.warn(
      fmt::format("{} has fractions such as {:g} for {}; estimated counts are fine, but normalised ones are "
                  "not, and data.ignore leaves out a column that is no gene",
                  table.samples.path.string(), value, excerpt(gene)));
}

// The usual headings of a cell's own numbers, as Seurat, scanpy and people write them.
bool is_no_gene(const std::string& heading) {
  const std::string name = lowercase(heading);
  return is_one_of(name, {"age", "batch", "cluster", "day", "donor", "lane", "leiden", "plate", "replicate",
                          "sample", "seurat_clusters", "time"}) ||
         std::ranges::any_of(
             std::array{"n_counts", "n_genes", "ncount", "nfeature", "pct_", "percent", "total_counts"},
             [&](const char* start) { return name.starts_with(start); });
}

// Nearly every experiment on people or mice counts these.
bool is_common_gene(const std::string& name) {
  return is_one_of(lowercase(name), {"actb", "b2m", "gapdh", "malat1"}) || name.starts_with("ENSG0") ||
         name.starts_with("ENSMUSG0");
}

}  // namespace

void check_counts(const CountTable& table, const Log& log) {
  check_values(table, log);
  std::vector<std::string> others;
  std::ranges::copy_if(table.genes, std::back_inserter(others), is_no_gene);
  if (!others.empty())
    log.warn(fmt::format("these columns are taken for genes, unless data.ignore lists them: {}",
                         listed(others, 8)));
  const std::vector<std::string>& cells = table.samples.names;
  if (const auto gene = std::ranges::find_if(cells, is_common_gene); gene != cells.end())
    log.warn(fmt::format("{} is taken for a cell; if the rows are genes, set data.transpose=true",
                         excerpt(*gene)));
}

}  // namespace horo
