#include <cmath>

#include <fmt/format.h>

#include <horo/framework/data/columns/cells.hpp>
#include <horo/framework/data/counts/count_dataset.hpp>
#include <horo/framework/data/counts/simulated_cells.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

constexpr Index simulated_genes = 500;
// The edges of a tree: branch 1 is the trunk, and branch k forks into 2k and 2k + 1.
constexpr Index simulated_branches = 7;

// The number of arrivals within `rate`.
double poisson_draw(double rate, Random& random) {
  double count = -1;
  for (double time = 0; time <= rate; time -= std::log1p(-random.uniform())) ++count;
  return count;
}

}  // namespace

CountTable simulate_cells(Index cells) {
  constexpr Index batches = 2;
  constexpr double batch_effect = 0.5;
  constexpr double dispersion = 5;
  Random random(0, "simulated cells");
  const auto draws = [&](Index rows, double deviation) {
    return Tensor::normal({rows, simulated_genes}, deviation, random, DType::float64);
  };
  const Tensor levels = draws(1, 1);
  const Tensor is_changed =
      Tensor::uniform({simulated_branches + 1, simulated_genes}, 0, 1, random, DType::float64) < 0.1;
  const Tensor changes = where(is_changed, draws(simulated_branches + 1, 1.5), 0);
  const Tensor shifts = draws(batches, batch_effect);

  CountTable table{{"simulated_cells",
                    Tensor::empty({cells, simulated_genes}, DType::float32),
                    numbered_names("cell", 1, cells),
                    {}},
                   numbered_names("gene", 1, simulated_genes)};
  std::vector<std::string> times;
  for (Index cell = 0; cell < cells; ++cell) {
    const Index branch = 1 + random.below(simulated_branches);
    const Index batch = random.below(batches);
    double time = random.uniform();
    Tensor logits = take(levels, 0, 0) + take(shifts, batch, 0) + time * take(changes, branch, 0);
    for (Index above = branch / 2; above > 0; above /= 2, ++time) logits = logits + take(changes, above, 0);
    const Tensor means =
        softmax(logits) * 1500 * std::exp(0.3 * random.normal() + 0.5 * static_cast<double>(batch % 2));
    for (Index gene = 0; gene < simulated_genes; ++gene)
      table.samples.features.set(
          cell * simulated_genes + gene,
          poisson_draw(means.at(gene) * random.gamma(dispersion) / dispersion, random));
    table.samples.labels.push_back(branch == 1 ? "trunk" : fmt::format("branch {}", branch));
    table.batches.push_back(fmt::format("batch {}", batch + 1));
    times.push_back(fmt::format("{:.3f}", time));
  }
  table.annotations = {{"batch", WordColumnBuilder::of(table.batches)},
                       {"time", WordColumnBuilder::of(times)}};
  return table;
}

}  // namespace horo
