#include <algorithm>

#include <fmt/format.h>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/prediction/importance.hpp>

namespace horo {

Frame permutation_importance(const Samples& samples, const TableSchema& schema,
                             const std::function<double(const Samples&)>& loss) {
  constexpr int repeats = 3;
  Samples intact = samples;
  intact.make_dense();
  const Tensor& features = intact.features;
  const double intact_loss = loss(intact);
  Random random(0, "importance");
  std::vector<std::string> names;
  std::vector<double> means;
  std::vector<double> deviations;
  std::size_t with_codes = 0;
  for (const TableSchema::FeatureColumn& column : schema.feature_columns()) {
    std::vector<double> rises;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      std::vector<Index> order = indices(intact.rows());
      random.shuffle(order);
      Samples shuffled{.path = intact.path, .features = {}, .names = {}, .labels = {}, .codes = intact.codes};
      shuffled.features = concatenate({slice(features, 1, 0, column.first),
                                       gather_rows(slice(features, 1, column.first, column.end), order),
                                       slice(features, 1, column.end, features.width())},
                                      1);
      if (column.codes > 0) shuffled.codes[with_codes] = picked(intact.codes[with_codes], order);
      rises.push_back(loss(shuffled) - intact_loss);
    }
    with_codes += column.codes > 0 ? 1 : 0;
    names.push_back(column.name);
    means.push_back(mean_of(rises));
    deviations.push_back(standard_deviation(rises));
  }
  std::vector<Index> order = indices(std::ssize(names));
  std::ranges::stable_sort(order, std::greater{}, [&](Index column) { return means[column]; });
  return Frame{.row_names = picked(names, order)}
      .add_numbers("importance", picked(means, order))
      .add_numbers("deviation", picked(deviations, order));
}

Picture importance_picture(const Frame& importance, std::string_view rows) {
  constexpr Index most_lines = 20;
  TextRows table{{"column", "rise in the loss", "deviation over 3 shuffles"}};
  for (Index row = 0; row < std::min(importance.rows(), most_lines); ++row) {
    table.push_back({importance.row_names[row],
                     fmt::format("{:.4f}", importance.numbers("importance").at(row)),
                     fmt::format("{:.4f}", importance.numbers("deviation").at(row))});
  }
  return {"importance", "Permutation importance",
          fmt::format("How much worse the {} rows are predicted when one column is shuffled. Columns that "
                      "tell the same hide each "
                      "other. importance.tsv has every column.",
                      rows),
          table};
}

}  // namespace horo
