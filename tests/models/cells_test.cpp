#include <fmt/ranges.h>

#include <horo/framework/data/counts/simulated_cells.hpp>
#include <horo/framework/data/counts/variable_genes.hpp>
#include <horo/models/cells/negative_binomial.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// These of the table's genes, and the batches.
std::string csv_of(const CountTable& table, const std::vector<Index>& genes) {
  std::string text = fmt::format("name,{},donor\n", fmt::join(picked(table.genes, genes), ","));
  for (Index cell = 0; cell < table.samples.rows(); ++cell)
    text += fmt::format("{},{},{}\n", table.samples.name(cell),
                        fmt::join(picked(take(table.samples.features, cell, 0).to_vector(), genes), ","),
                        table.batches[cell]);
  return text;
}

}  // namespace

TEST_CASE("the negative binomial and its gradients match the reference") {
  for (const ReferenceCase& row : reference_table("negative_binomial")) {
    CAPTURE(row.number("count"), row.number("log_mu"), row.number("log_theta"));
    const Tensor log_mu = row.matrix("log_mu", 1).track();
    const Tensor log_theta = row.vector("log_theta").track();
    Tape tape;
    const Tensor log_density = negative_binomial_log_density(row.matrix("count", 1), log_mu, log_theta);
    CHECK_CLOSE(log_density, row.numbers("logp"), 1e-9);
    tape.backward(sum(log_density));
    CHECK_CLOSE(concatenate({reshape(log_mu.grad(), {1}), log_theta.grad()}, 0),
                (std::vector{row.number("dlogp_dlog_mu"), row.number("dlogp_dlog_theta")}), 1e-9);
  }
  const Tensor counts({2, 3}, {0, 1, 2, 7, 40, 2.5});
  const Tensor log_mu = random_tensor({2, 3}, -1, 3);
  const Tensor log_theta = random_tensor({3}, -1, 4);
  CHECK_GRADIENT(negative_binomial_log_density(counts, log_mu, log_theta), log_mu, log_theta);
}

TEST_CASE("genes are ranked by their variance within batches, and silent ones come last") {
  // Gene 0 differs between the batches, gene 1 within them, gene 2 is silent, and the rest are steady.
  std::vector<double> counts;
  std::vector<Index> batches;
  for (int cell = 0; cell < 40; ++cell) {
    batches.push_back(cell % 2);
    counts.insert(counts.end(), {cell % 2 * 50.0, cell / 2 % 2 * 10.0 + 5, 0, 500, 500});
  }
  const RankedGenes ranked = rank_genes(Tensor({40, 5}, counts), indices(40), batches);
  CHECK(ranked.order.front() == 1);
  CHECK(ranked.order.back() == 2);
  CHECK(ranked.expressed == 4);
}

TEST_CASE("cells finds the branches and mixes the batches", "[learns][long]") {
  const std::string geometry = GENERATE("euclidean", "poincare");
  const RunResult result =
      completed_run(Scratch() / "run", {"cells", "geometry.type=" + geometry, "train.epochs=40"});
  CHECK(result.metrics.at("knn_accuracy") > 0.8);
  CHECK(result.metrics.at("batch_mixing") > 0.9);
  CHECK(result.metrics.at("test_log_likelihood") >
        result.baselines.at("mean").at("test_log_likelihood") + 15);
}

TEST_CASE("new cells are matched by the names of their genes") {
  const Scratch scratch;
  CountTable table = simulate_cells(60);
  std::vector<Index> genes = indices(40);
  completed_run(scratch / "run", {"cells", "data.path=" + scratch.write("cells.csv", csv_of(table, genes)),
                                  "data.batch=donor", "data.genes=30", "train.epochs=2", "model.width=8"});
  const auto apply = [&](const std::vector<Index>& columns) {
    return horo_command({"apply", scratch / "run", scratch.write("new.csv", csv_of(table, columns))});
  };
  genes = indices(70);
  std::ranges::reverse(genes);
  for (std::string& name : table.genes) name[0] = 'G';
  CHECK(apply(genes).out == read_file(scratch / "run/embedding.tsv"));
  CHECK_HAS(apply(indices(28)).err, "of the run's 30 genes, which count as 0");
  CHECK_HAS(apply(indices(8)).err, "expected at least half");
  table.batches.front() = "later";
  CHECK_HAS(apply(genes).err, "the batch 'later' of 1 cell is new");
}

TEST_CASE("cells takes labels of several words, and warns of names that are on the wrong axis") {
  const Scratch scratch;
  CountTable table = simulate_cells(300);
  table.genes.front() = "nCount_RNA";
  table.samples.names.front() = "Actb";
  std::string labels;
  for (int cell = 0; cell < 300; ++cell) labels += cell < 299 ? "CD14+ Mono\n" : "Eryth\n";
  const Outcome outcome =
      horo_command({"run", "cells", "data.path=" + scratch.write("cells.csv", csv_of(table, indices(20))),
                    "data.batch=donor", "data.labels=" + scratch.write("types.tsv", labels), "--dry-run"});
  CHECK(outcome.status == 0);
  CHECK_HAS(outcome.err, "unless data.ignore lists them: nCount_RNA");
  CHECK_HAS(outcome.err, "data.transpose=true");
}

TEST_CASE("normalised counts are refused") {
  const Scratch scratch;
  CountTable table = simulate_cells(30);
  table.samples.features = log1p(table.samples.features);
  const Outcome outcome = horo_command(
      {"run", "cells", "data.path=" + scratch.write("cells.csv", csv_of(table, indices(40))), "--dry-run"});
  CHECK_HAS(outcome.err, "expected raw counts");
}

}  // namespace horo::testing
