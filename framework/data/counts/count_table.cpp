// Reading counts, and matching their genes and batches.
#include <cmath>
#include <map>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/counts/count_checks.hpp>
#include <horo/framework/data/counts/count_dataset.hpp>
#include <horo/framework/data/features/compressed_rows.hpp>
#include <horo/framework/data/tables/raw_table.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// So that a batch is neither a gene nor the labels.
Options without_columns(const Options& data, const std::vector<std::string>& columns) {
  Config ignored = *data.config().find("ignore");
  for (const std::string& column : columns) {
    if (!data.has("label") || data.texts("label").front() != column)
      ignored.items.push_back(Config::scalar(column));
  }
  return data.with("ignore", ignored);
}

std::vector<std::string> batches_in(const CountTable& table, const std::vector<std::string>& columns) {
  std::vector<std::string> batches(columns.empty() ? 0 : table.samples.rows());
  for (const std::string& column : columns) {
    const auto found =
        std::ranges::find(table.annotations, column, [](const auto& each) { return each.first; });
    if (found == table.annotations.end())
      throw InputError(
          "{}: received over 200 columns that are not genes before {}, expected the batches among the first "
          "200",
          table.samples.path.string(), excerpt(column));
    for (Index cell = 0; cell < std::ssize(batches); ++cell) {
      if (found->second[cell].empty())
        throw InputError("{}: cell {}: received no {}, expected a batch for each cell",
                         table.samples.path.string(), excerpt(table.samples.name(cell)), excerpt(column));
      batches[cell]
          .append(batches[cell].empty() ? "" : " & ")
          .append(respelled_if_whole(found->second[cell]));
    }
  }
  return batches;
}

// For each of `wanted`, its place among `given`, in another letter case if need be, or -1.
std::vector<Index> places_of(const std::vector<std::string>& wanted, const std::vector<std::string>& given) {
  std::unordered_map<std::string, Index> place_of;
  for (Index place = 0; place < std::ssize(given); ++place) place_of.emplace(given[place], place);
  std::unordered_map<std::string, Index> in_any_case;
  for (Index place = 0; place < std::ssize(given); ++place)
    in_any_case.emplace(lowercase(given[place]), place);
  std::vector<Index> places;
  places.reserve(wanted.size());
  for (const std::string& name : wanted)
    places.push_back(place_of.contains(name) ? place_of.at(name)
                                             : in_any_case.try_emplace(lowercase(name), -1).first->second);
  return places;
}

// As AnnData's var_names_make_unique.
std::vector<std::string> made_unique(std::vector<std::string> names, const Log& log) {
  std::unordered_map<std::string, Index> seen;
  std::vector<std::string> renamed;
  for (std::string& name : names) {
    if (const Index earlier = seen[name]++; earlier > 0)
      renamed.push_back(name += fmt::format("-{}", earlier));
  }
  if (!renamed.empty()) log.note("genes whose names repeat are numbered: " + listed(renamed, 6));
  return names;
}

void report_missing_genes(const std::vector<std::string>& missing, Index wanted, const CountTable& table,
                          const Log& log) {
  if (missing.empty()) return;
  const std::string path = table.samples.path.string();
  if (2 * std::ssize(missing) > wanted)
    throw InputError(
        "{}: received {} of the run's {} genes, expected at least half; its own are {}, and it lacks {}",
        path, wanted - std::ssize(missing), wanted, listed(table.genes, 4), listed(missing, 4));
  log.warn(fmt::format("{} lacks {} of the run's {} genes, which count as 0: {}", path, missing.size(),
                       wanted, listed(missing, 6)));
}

}  // namespace

CountTable CountTable::read(const Options& data, const std::vector<std::string>& batch_columns,
                            const Log& log, bool needs_batches) {
  for (const char* key : {"path", "labels"}) require_data_file(data, key);
  const Options settings = data.has("labels") ? data.with("label", Config()) : data;
  const std::unique_ptr<TableFile> file =
      open_table(without_columns(settings, batch_columns), "path", FileFormat::from(data));
  const bool has_batches =
      needs_batches || std::ranges::all_of(batch_columns, [&](const std::string& column) {
        return file->find(column) || parse_integer(column);
      });
  std::vector<std::string> headings;
  for (const std::string& column : has_batches ? batch_columns : std::vector<std::string>()) {
    const Index place = file->resolve(column, data.where("batch"));
    headings.push_back(file->names().empty() ? fmt::format("column {}", place + 1) : file->names()[place]);
  }
  const Options of_table = has_batches ? without_columns(settings, batch_columns) : settings;
  auto [schema, raw] = TableSchema::read_training(*file, with_ids_of_labels(of_table, *file), Labels::partial,
                                                  {.log = log, .keeps_annotations = true});
  CountTable table{.samples = std::move(raw.samples),
                   .genes = made_unique(schema.numeric_names(), log),
                   .annotations = std::move(raw.annotations),
                   .format = file->format()};
  if (table.genes.empty())
    throw InputError("{} has no columns of counts, expected one for each gene", file->path().string());
  if (data.has("labels")) table.samples.labels = read_labels(data, "labels", table.samples, log);
  table.batches = batches_in(table, headings);
  check_counts(table, log);
  return table;
}

Samples CountColumns::select(const CountTable& table, DType dtype, const Log& log) const {
  const std::vector<Index> places = places_of(genes, table.genes);
  std::vector<std::string> missing;
  for (std::size_t gene = 0; gene < genes.size(); ++gene) {
    if (places[gene] < 0) missing.push_back(genes[gene]);
  }
  report_missing_genes(missing, std::ssize(genes), table, log);

  const Samples& all = table.samples;
  const Index width = std::ssize(genes) + std::ssize(batches);
  SparseEntries entries{.rows = all.rows(), .columns = width, .values = SparseValues(std::vector<float>())};
  const auto add = [&](Index cell, Index column, double value) {
    entries.row_of.push_back(static_cast<std::int32_t>(cell));
    entries.column_of.push_back(static_cast<std::int32_t>(column));
    entries.values.push_back(value);
  };
  std::map<std::string, Index> of_new_batches;
  all.matrix().for_each_row(indices(all.rows()), [&](const auto& values, Index cell) {
    for (Index gene = 0; gene < std::ssize(genes); ++gene) {
      if (places[gene] >= 0 && values[places[gene]] != 0) add(cell, gene, values[places[gene]]);
    }
    if (const auto bad = std::ranges::find_if(values, [](double value) { return !(value >= 0); });
        bad != values.end())
      throw InputError("{}: cell {}, gene {}: received {}, expected a count", all.path.string(),
                       excerpt(all.name(cell)), excerpt(table.genes[bad - values.begin()]),
                       std::isnan(*bad) ? "a gap" : fmt::to_string(*bad));
    if (table.batches.empty()) return;
    const auto batch = std::ranges::find(batches, table.batches[cell]);
    if (batch != batches.end()) return add(cell, std::ssize(genes) + (batch - batches.begin()), 1);
    ++of_new_batches[table.batches[cell]];
  });
  for (const auto& [batch, cells] : of_new_batches)
    log.warn(fmt::format("the batch {} of {} is new, so its effect is not removed", excerpt(batch),
                         counted(cells, "cell")));

  const auto rows = std::make_shared<const CompressedRows>(std::move(entries));
  return {all.path,
          {},
          all.names,
          all.labels,
          FeatureMatrix(all.rows(), width,
                        [rows, dtype, width, columns = indices(width)](std::span<const Index> cells) {
                          return cast(rows->gather(cells, columns, width), dtype);
                        })};
}

Archive CountColumns::save() const {
  Archive archive;
  archive.put_texts("genes", genes);
  archive.put_texts("batches", batches);
  archive.put_texts("batch_columns", batch_columns);
  return archive;
}

CountColumns CountColumns::load(const Archive& archive) {
  return {archive.texts("genes"), archive.texts("batches"), archive.texts("batch_columns")};
}

}  // namespace horo
