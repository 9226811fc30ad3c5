#include <algorithm>
#include <numeric>
#include <set>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/counts/count_dataset.hpp>
#include <horo/framework/data/counts/simulated_cells.hpp>
#include <horo/framework/data/counts/variable_genes.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/data/tables/table_split.hpp>

namespace horo {
namespace {

// Each cell's index in the batches, which this finds.
std::vector<Index> number_batches(CountDataset& dataset, const Options& data) {
  constexpr std::size_t most_batches = 1000;
  const std::vector<std::string>& of_cells = dataset.table.batches;
  const std::set<std::string> distinct(of_cells.begin(), of_cells.end());
  if (distinct.size() > std::min(most_batches, of_cells.size() / 2))
    throw InputError(
        "{}: received {} batches for {} cells, expected at most {}, with 2 cells each on average",
        data.where("batch"), distinct.size(), of_cells.size(), most_batches);
  const std::vector<std::string>& batches = dataset.columns.batches = {distinct.begin(), distinct.end()};
  std::vector<Index> numbers(dataset.table.samples.rows());
  std::ranges::transform(of_cells, numbers.begin(), [&](const std::string& batch) {
    return std::ranges::lower_bound(batches, batch) - batches.begin();
  });
  return numbers;
}

std::string digest_of(const CountDataset& dataset) {
  Digest digest;
  dataset.samples.matrix().for_each_row(
      indices(dataset.samples.rows()),
      [&](const auto& values, Index /*cell*/) { digest.add(std::as_bytes(values)); });
  return digest.add(dataset.columns.genes).hex();
}

// Their counts say nothing, but they keep their rows, so that the results line up with the file.
void leave_out_empty_cells(CountDataset& dataset, const Log& log) {
  std::vector<bool> is_empty(dataset.samples.rows());
  std::vector<std::string> names;
  dataset.samples.matrix().for_each_row(indices(dataset.samples.rows()), [&](const auto& values, Index cell) {
    is_empty[cell] = std::ranges::max(values.first(dataset.columns.genes.size())) == 0;
    if (is_empty[cell]) names.push_back(dataset.samples.name(cell));
  });

  if (names.empty()) return;
  for (std::vector<Index>* part : {&dataset.split.train, &dataset.split.validation, &dataset.split.test})
    std::erase_if(*part, [&](Index cell) { return is_empty[cell]; });
  log.warn(
      fmt::format("{} none of the chosen genes, and neither trained on nor scored; ignore the points of: {}",
                  counted(std::ssize(names), "cell counts", "cells count"), listed(names, 6)));
}

std::unique_ptr<Dataset> load_counts(const Options& data, const DataContext& context) {
  if (data.has("path") == data.has("simulate"))
    throw InputError("{}: received {} of data.path and data.simulate, expected one", data.where(),
                     data.has("path") ? "both" : "neither");
  std::vector<std::string> batch_columns = batch_columns_of(data);
  if (data.has("simulate")) batch_columns = {"batch"};
  CountTable table = data.has("simulate") ? simulate_cells(data.integer("simulate"))
                                          : CountTable::read(data, batch_columns, context.log, true);
  auto dataset = std::make_unique<CountDataset>();
  dataset->format = table.format;
  dataset->annotations = std::move(table.annotations);
  const CountTable& all = dataset->table = std::move(table);
  CountColumns& columns = dataset->columns;
  columns.batch_columns = std::move(batch_columns);
  const std::vector<Index> batch_of = number_batches(*dataset, data);
  const Split& split = dataset->split = split_as_set({batch_of, {}, {}}, data, context.seed, context.log);
  const RankedGenes ranked = rank_genes(all.samples.matrix(), split.train, batch_of);
  dataset->genes_by_variance = ranked.order;
  columns.genes =
      picked(all.genes, std::span(ranked.order).first(std::min(ranked.expressed, data.integer("genes"))));
  if (columns.genes.size() < 2)
    throw InputError("{}: received {} that 3 training cells express, expected at least 2",
                     all.samples.path.string(), counted(std::ssize(columns.genes), "gene"));
  dataset->samples = columns.select(all, context.dtype, context.log);
  dataset->digest = digest_of(*dataset);
  leave_out_empty_cells(*dataset, context.log);
  dataset->split_digest = Digest().add(split.train).add(split.validation).add(split.test).hex();

  std::vector<std::string> names = columns.genes;
  for (const std::string& batch : columns.batches) names.push_back("batch=" + batch);
  dataset->encoding.schema = TableSchema::of_numbers(names, false);
  dataset->encoding.scaler = Scaler(dataset->samples.matrix(), split.train, Scaler::Method::none, 1);
  context.log.note(fmt::format(
      "{} of the {} vary most, and are modelled (data.genes); {}", fmt::group_digits(columns.genes.size()),
      counted(std::ssize(all.genes), "gene"),
      columns.batches.empty()
          ? "no batches are removed (data.batch)"
          : counted(std::ssize(columns.batches), "batch", "batches") + ": " + listed(columns.batches, 8)));
  context.log.note(fmt::format(
      "{} for training, {} for validation, {} for testing", counted(std::ssize(split.train), "cell"),
      fmt::group_digits(split.validation.size()), fmt::group_digits(split.test.size())));
  return dataset;
}

}  // namespace

void register_count_sources(Registry& registry) {
  std::vector<Option> files = table_file_options(Option::unset);
  std::erase_if(files, [](const Option& option) {
    return is_one_of(option.name, {"categories", "image", "test_path", "test_labels"});
  });
  files.front().help = "Raw counts with a row for each cell: an .h5ad file, a 10x folder, or a table.";
  const std::vector<Option> own{
      {"batch", type::one_or_several(type::text()), Option::unset,
       "The column, or columns, of the batches whose effects are to be removed."},
      {"genes", type::integer(2), "2000", "How many of the most variable genes are modelled."},
      {"simulate", type::integer(20, 1'000'000), Option::unset,
       "In place of a file: so many cells along a branching tree, with 500 genes and two batches."}};
  registry.add<DataKind>("counts", "Raw counts of genes in cells.",
                         files + own + split_options("0.05", "0.05") + TextFormat::options(), load_counts);
}

}  // namespace horo
