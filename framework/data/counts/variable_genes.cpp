#include <algorithm>
#include <cmath>
#include <numeric>

#include <horo/framework/data/counts/variable_genes.hpp>

namespace horo {

RankedGenes rank_genes(const FeatureMatrix& counts, std::span<const Index> cells,
                       std::span<const Index> batch_of) {
  constexpr Index fewest_cells = 3;
  constexpr Index genes_in_bin = 200;
  const Index genes = counts.width();
  const Index batches = std::ranges::max(batch_of) + 1;
  std::vector<double> sums(batches * genes);
  std::vector<double> sizes(batches);
  std::vector<double> means(genes);
  // Sums of squares, from which each batch's mean is then taken out.
  std::vector<double> variances(genes);
  std::vector<Index> expressed(genes);
  counts.for_each_row(cells, [&](const auto& values, Index cell) {
    const double factor = usual_library_size / std::accumulate(values.begin(), values.end(), 0.0);
    ++sizes[batch_of[cell]];
    for (Index gene = 0; gene < genes; ++gene) {
      if (!(values[gene] > 0)) continue;
      const double level = std::log1p(factor * values[gene]);
      sums[batch_of[cell] * genes + gene] += level;
      means[gene] += level;
      variances[gene] += level * level;
      ++expressed[gene];
    }
  });
  for (Index place = 0; place < std::ssize(sums); ++place)
    variances[place % genes] -= sums[place] * sums[place] / std::max(1.0, sizes[place / genes]);

  std::vector<Index> chosen = indices(genes);
  std::erase_if(chosen, [&](Index gene) { return expressed[gene] < fewest_cells; });
  std::ranges::stable_sort(chosen, {}, [&](Index gene) { return means[gene]; });
  const Index bins = std::max<Index>(1, std::ssize(chosen) / genes_in_bin);
  for (Index bin = 0; bin < bins && !chosen.empty(); ++bin) {
    const std::span alike(chosen.begin() + bin * std::ssize(chosen) / bins,
                          chosen.begin() + (bin + 1) * std::ssize(chosen) / bins);
    std::vector<double> usual = picked(variances, alike);
    std::ranges::nth_element(usual, usual.begin() + std::ssize(usual) / 2);
    for (const Index gene : alike) variances[gene] -= usual[usual.size() / 2];
  }
  std::ranges::stable_sort(chosen, std::greater{}, [&](Index gene) { return variances[gene]; });
  RankedGenes ranked{chosen, std::ssize(chosen)};
  for (Index gene = 0; gene < genes; ++gene) {
    if (expressed[gene] < fewest_cells) ranked.order.push_back(gene);
  }
  return ranked;
}

}  // namespace horo
