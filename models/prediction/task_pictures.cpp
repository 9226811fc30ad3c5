#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/models/prediction/task_pictures.hpp>

namespace horo {
namespace {

Series diagonal(std::string name, double low, double high) {
  return {.name = std::move(name), .x = {low, high}, .y = {low, high}, .style = Series::Style::guide};
}

}  // namespace

Picture confusion_picture(const std::vector<std::string>& classes, std::span<const Index> predictions,
                          std::span<const Index> labels, std::string_view rows) {
  constexpr Index most_lines = 15;
  using Pair = std::pair<Index, Index>;
  std::map<Pair, Index> counts;
  for (std::size_t row = 0; row < labels.size(); ++row) ++counts[{labels[row], predictions[row]}];
  if (std::ssize(classes) > most_lines) {
    std::vector<std::pair<Pair, Index>> mistakes(counts.begin(), counts.end());
    std::erase_if(mistakes, [](const auto& entry) { return entry.first.first == entry.first.second; });
    std::ranges::stable_sort(mistakes, std::greater{}, &std::pair<Pair, Index>::second);
    mistakes.resize(std::min(std::ssize(mistakes), most_lines));
    TextRows table{{"true class", "predicted", "rows"}};
    for (const auto& [pair, count] : mistakes)
      table.push_back({classes[pair.first], classes[pair.second], std::to_string(count)});
    return {"confusion", "The commonest mistakes", fmt::format("Among the {} rows.", rows), table};
  }
  TextRows table{{"true class"}};
  for (Index truth = 0; truth < std::ssize(classes); ++truth) {
    table.front().push_back("as " + classes[truth]);
    table.push_back({classes[truth]});
    for (Index k = 0; k < std::ssize(classes); ++k)
      table.back().push_back(std::to_string(counts[{truth, k}]));
    const auto size = static_cast<double>(std::ranges::count(labels, truth));
    table.back().push_back(
        size > 0 ? fmt::format("{:.3f}", static_cast<double>(counts[{truth, truth}]) / size) : "");
  }
  table.front().emplace_back("recall");
  return {"confusion", "Confusion matrix", fmt::format("How the {} rows of each class were predicted.", rows),
          table};
}

std::optional<Picture> roc_picture(const std::vector<std::string>& classes, std::span<const Index> ranked,
                                   const std::function<BinaryRanking(Index)>& ranking,
                                   std::string_view rows) {
  constexpr std::size_t most_curves = 10;
  constexpr double least_step = 0.002;
  Chart chart{"false positive rate", "true positive rate"};
  for (const Index label : ranked) {
    if (chart.series.size() == most_curves) break;
    const BinaryRanking each = ranking(label);
    if (!each.is_defined()) continue;
    const auto [x, y] = each.roc_curve();
    Series& curve = chart.series.emplace_back(
        Series{fmt::format("{}: {:.3f}", classes[label], mean_of(each.auc_of_rows())), {0}, {0}});
    for (std::size_t i = 1; i < x.size(); ++i) {
      if (x[i] - curve.x.back() + y[i] - curve.y.back() < least_step && i + 1 < x.size()) continue;
      curve.x.push_back(x[i]);
      curve.y.push_back(y[i]);
    }
  }
  if (chart.series.empty()) return std::nullopt;
  chart.series.push_back(diagonal("a guess", 0, 1));
  return Picture{"roc", "ROC",
                 fmt::format("{} against the other {} rows, with the area under its curve.",
                             ranked.size() > most_curves ? "Each of the ten commonest labels"
                             : ranked.size() > 1         ? "Each label"
                                                         : "The rarer class",
                             rows),
                 chart};
}

Picture calibration_picture(const Reliability& reliability, const std::string& event, std::string_view rows) {
  const Series bins{.name = "the model",
                    .x = reliability.predicted,
                    .y = reliability.observed,
                    .style = Series::Style::marked_line};
  return {"calibration", "Calibration",
          fmt::format("The {} rows in groups of like probability of {}, and how often that was right.", rows,
                      event),
          Chart{"predicted probability", "observed share", {bins, diagonal("calibrated", 0, 1)}}};
}

Picture predicted_against_true(std::string name, const std::string& target,
                               const std::vector<double>& predictions, const std::vector<double>& truth,
                               std::string_view rows) {
  constexpr Index most_dots = 2000;
  const std::vector<Index> shown = Random(0, "pictures").subset(std::ssize(truth), most_dots);
  const Series dots{.name = "rows",
                    .x = picked(truth, shown),
                    .y = picked(predictions, shown),
                    .style = Series::Style::dots};
  const auto [low, high] = std::ranges::minmax(dots.x);
  return {std::move(name), "Predicted against true: " + target,
          fmt::format("{} {} rows.", shown.size() < truth.size() ? "A sample of the" : "The", rows),
          Chart{"true", "predicted", {dots, diagonal("exact", low, high)}}};
}

}  // namespace horo
