#include <algorithm>
#include <set>

#include <horo/experiments/compare/comparison_page.hpp>
#include <horo/experiments/compare/summary.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

void add_mean_with_band(Series& series, double x, const std::vector<double>& values) {
  series.x.push_back(x);
  series.y.push_back(mean_of(values));
  series.low.push_back(std::ranges::min(values));
  series.high.push_back(std::ranges::max(values));
}

// Short enough for a legend: a number or flag follows its key's last part, and a word stands alone.
std::string legend_name(const Settings& settings) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : settings) {
    const bool needs_key = parse_number(value) || value == "true" || value == "false";
    parts.push_back(needs_key ? fmt::format("{} {}", key.substr(key.rfind('.') + 1), value) : value);
  }
  return listed(parts);
}

// One line for each combination of the other settings.
void add_scores_against(Page& page, const Comparison& comparison, const std::string& key) {
  std::vector<std::pair<double, const Arm*>> arms_by_x;
  for (const Arm& arm : comparison.arms) {
    const std::optional<double> x = parse_number(value_of_key(arm.varied, key));
    if (x && !arm.chosen().empty()) arms_by_x.emplace_back(*x, &arm);
  }
  std::ranges::stable_sort(arms_by_x, {}, [](const auto& item) { return item.first; });
  if (arms_by_x.empty() || arms_by_x.front().first == arms_by_x.back().first) return;
  Chart chart{key, comparison.metric, {}, true};
  for (const auto& [x, arm] : arms_by_x) {
    Settings others = arm->varied;
    std::erase_if(others, [&](const auto& setting) { return setting.first == key; });
    auto series = std::ranges::find(chart.series, legend_name(others), &Series::name);
    if (series == chart.series.end()) series = chart.series.insert(series, {legend_name(others), {}, {}});
    add_mean_with_band(*series, x, arm->scores(comparison.metric));
  }
  std::string name = "score-by-" + key;
  std::ranges::replace(name, '/', '_');
  page.picture({name, fmt::format("{} against {}", comparison.metric, key), "Bands span the seeds.", chart});
}

void add_scores_by_seed(Page& page, const Comparison& comparison) {
  Chart chart{"seed", comparison.metric, {}, true};
  for (const Arm& arm : comparison.arms) {
    Series& series = chart.series.emplace_back(Series{legend_name(arm.varied), {}, {}});
    std::vector<const ComparedRun*> runs = arm.chosen();
    std::ranges::sort(runs, {}, &ComparedRun::seed);
    for (const ComparedRun* run : runs) {
      series.x.push_back(static_cast<double>(run->seed));
      series.y.push_back(run->result.metrics.at(comparison.metric));
    }
  }
  page.picture({"score-by-seed", comparison.metric + " for each seed", "", chart});
}

// The mean over seeds, up to the last epoch that all of them reached.
Series mean_curve(const std::vector<History>& histories, const std::string& column, const std::string& name) {
  Series series{name, {}, {}};
  for (std::size_t epoch = 0; !histories.empty(); ++epoch) {
    std::vector<double> values;
    for (const History& history : histories) {
      if (epoch >= history.epochs.size() || !history.epochs[epoch].contains(column)) return series;
      values.push_back(history.epochs[epoch].at(column));
    }
    add_mean_with_band(series, static_cast<double>(epoch + 1), values);
  }
  return series;
}

void add_mean_curves(Page& page, const Comparison& comparison) {
  std::vector<std::vector<History>> histories;
  for (const Arm& arm : comparison.arms) {
    histories.emplace_back();
    for (const ComparedRun* run : arm.chosen()) {
      if (const Path file = RunFolder{run->folder}.history(); exists(file))
        histories.back().push_back(History::from_csv(read_file(file), file));
    }
  }
  std::set<std::string> columns{"loss", "val_loss"};
  if (comparison.metric.starts_with("test_")) columns.insert("val_" + comparison.metric.substr(5));
  for (const std::string& column : columns) {
    Chart chart{"epoch", column};
    for (std::size_t i = 0; i < histories.size(); ++i)
      chart.series.push_back(mean_curve(histories[i], column, legend_name(comparison.arms[i].varied)));
    if (std::ranges::all_of(chart.series, [](const Series& series) { return series.x.empty(); })) continue;
    page.picture({column, column == "loss" ? "Training loss" : column,
                  "Bands span the seeds, up to the last epoch that all of them reached.", chart});
  }
}

TextRows all_scores(const Comparison& comparison) {
  std::set<std::string> metrics;
  for (const Arm& arm : comparison.arms) {
    for (const ComparedRun* run : arm.chosen()) {
      for (const auto& [name, value] : run->result.metrics) metrics.insert(name);
    }
  }
  TextRows rows{{"arm"}};
  rows[0].insert(rows[0].end(), metrics.begin(), metrics.end());
  for (const Arm& arm : comparison.arms) {
    rows.push_back({legend_name(arm.varied)});
    for (const std::string& metric : metrics) rows.back().push_back(mean_and_spread(arm.scores(metric)));
  }
  return rows;
}

// Each arm beside its baseline, where it has one of its own.
void add_embeddings(Page& page, const Comparison& comparison) {
  constexpr std::size_t most_shown = 12;
  std::vector<Index> order;
  const auto add = [&](std::size_t arm) {
    if (std::ranges::count(order, static_cast<Index>(arm)) == 0) order.push_back(static_cast<Index>(arm));
  };
  for (const Contrast& contrast : comparison.contrasts) {
    add(contrast.baseline);
    add(contrast.arm);
  }
  for (std::size_t arm = 0; arm < comparison.arms.size(); ++arm) add(arm);
  page.heading("Embeddings");
  page.paragraph(
      fmt::format("The first seed of {}. More than two dimensions are projected by PCA. Each run's own "
                  "report says how much that keeps, and can be explored.",
                  order.size() > most_shown ? fmt::format("{} of the arms", most_shown) : "each arm"));
  order.resize(std::min(order.size(), most_shown));
  for (const Index arm : order) {
    const std::vector<const ComparedRun*> runs = comparison.arms[arm].chosen();
    if (runs.empty()) continue;
    if (const Path plot = RunFolder{runs.front()->folder}.plots() / "embedding.svg"; exists(plot))
      page.foreign_image(comparison.arms[arm].name(), read_file(plot));
  }
}

}  // namespace

Page comparison_page(const Comparison& comparison) {
  Page page("Comparison of " + comparison.name);
  for (const std::string& sentence : comparison.verdict()) page.paragraph(sentence, "lead");
  page.table(arm_rows(comparison));
  page.paragraph(method_text(comparison));
  for (const std::string& warning : comparison.warnings) page.paragraph(warning, "alert");
  page.heading("Scores");
  for (const std::string& key : varied_keys(comparison)) add_scores_against(page, comparison, key);
  add_scores_by_seed(page, comparison);
  page.table(all_scores(comparison));
  page.heading("Curves");
  add_mean_curves(page, comparison);
  add_embeddings(page, comparison);
  page.heading("Runs");
  page.folded("Every run, and where it is", aligned(run_rows(comparison)));
  return page;
}

}  // namespace horo
