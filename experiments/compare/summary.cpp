#include <algorithm>
#include <array>
#include <sstream>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <horo/experiments/compare/plain_methods.hpp>
#include <horo/experiments/compare/search.hpp>
#include <horo/experiments/compare/summary.hpp>
#include <horo/experiments/runs/verdict.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

using Figures = nlohmann::ordered_json;

template <class Field>
double mean_over_chosen(const Arm& arm, Field RunResult::* field) {
  std::vector<double> values;
  for (const ComparedRun* run : arm.chosen()) values.push_back(static_cast<double>(run->result.*field));
  return mean_of(values);
}

// An arm's row of the JSON and CSV files. Missing values are null.
Figures figures_of(const Comparison& comparison, std::size_t index) {
  const Arm& arm = comparison.arms[index];
  const std::vector<double> scores = arm.scores(comparison.metric);
  const Contrast* found = comparison.contrast_of(index);
  const Contrast contrast = found == nullptr ? Contrast() : *found;
  const auto if_known = [](bool is_known, const auto& value) {
    return is_known ? Figures(value) : Figures();
  };
  const std::optional<PlainRival> rival = best_plain_method(comparison, arm);
  const PlainRival plain = rival.value_or(PlainRival());
  constexpr std::array findings{"better", "worse", "no clear difference", "too few pairs"};
  return {{"mean", if_known(!scores.empty(), mean_of(scores))},
          {"standard_deviation", if_known(scores.size() > 1, standard_deviation(scores))},
          {"count", scores.size()},
          {"baseline", if_known(found != nullptr, comparison.arms[contrast.baseline].name())},
          {"pairs", if_known(found != nullptr, contrast.pairs)},
          {"difference", if_known(contrast.pairs > 0, contrast.difference)},
          {"interval_low", if_known(contrast.pairs > 1, contrast.difference - contrast.margin)},
          {"interval_high", if_known(contrast.pairs > 1, contrast.difference + contrast.margin)},
          {"finding", if_known(found != nullptr, findings.at(static_cast<std::size_t>(contrast.finding)))},
          {"parameters", if_known(!scores.empty(), mean_over_chosen(arm, &RunResult::parameters))},
          {"seconds", if_known(!scores.empty(), mean_over_chosen(arm, &RunResult::train_seconds))},
          {"runs", arm.runs.size()},
          {"failed", arm.failures()},
          {"tuned", settings_text(usual_choice(arm))},
          {"plain_method", if_known(rival.has_value(), plain.name)},
          {"plain_mean", if_known(rival.has_value(), plain.mean)},
          {"plain_interval_low", if_known(plain.seeds > 1, plain.difference - plain.margin)},
          {"plain_interval_high", if_known(plain.seeds > 1, plain.difference + plain.margin)}};
}

std::string difference_text(const Contrast* contrast) {
  if (contrast == nullptr || contrast->pairs == 0) return "";
  if (contrast->pairs == 1) return fmt::format("{:+.4f}", contrast->difference);
  return fmt::format("{:+.4f} [{:+.4f}, {:+.4f}]", contrast->difference,
                     contrast->difference - contrast->margin, contrast->difference + contrast->margin);
}

std::vector<std::string> varied_cells(const Arm& arm, const std::vector<std::string>& keys) {
  std::vector<std::string> cells;
  cells.reserve(keys.size());
  for (const std::string& key : keys) cells.push_back(value_of_key(arm.varied, key));
  return cells;
}

TextRows without_empty_columns(TextRows rows) {
  for (std::size_t column = rows.front().size(); column-- > 0;) {
    if (std::any_of(rows.begin() + 1, rows.end(), [&](const auto& row) { return !row[column].empty(); }))
      continue;
    for (auto& row : rows) row.erase(row.begin() + static_cast<Index>(column));
  }
  return rows;
}

std::string spreadsheet_csv(const TextRows& rows) {
  std::ostringstream out;
  TableWriter table(out, ',');
  for (const auto& row : rows) {
    for (const std::string& cell : row) table.text(spreadsheet_text(cell));
    table.end_row();
  }
  return out.str();
}

}  // namespace

std::vector<std::string> varied_keys(const Comparison& comparison) {
  std::vector<std::string> keys;
  for (const Arm& arm : comparison.arms) {
    for (const auto& [key, value] : arm.varied) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  return keys;
}

std::string value_of_key(const Settings& settings, const std::string& key) {
  const auto found = std::ranges::find(settings, key, &Settings::value_type::first);
  return found == settings.end() ? "" : found->second;
}

std::string mean_and_spread(const std::vector<double>& values) {
  if (values.empty()) return "none";
  return score_text(mean_of(values)) +
         (values.size() > 1 ? " ± " + score_text(standard_deviation(values)) : "");
}

TextRows arm_rows(const Comparison& comparison) {
  const std::vector<std::string> keys = varied_keys(comparison);
  TextRows rows{keys};
  const std::string held_out = scores_reconstruction(comparison.metric) ? "test_" + comparison.metric : "";
  rows[0].insert(rows[0].end(),
                 {metric_title(comparison.metric), held_out, "seeds", "difference [95% interval]",
                  "best plain method", "parameters", "seconds", "failed"});
  const std::vector<std::string> tuned = tuned_keys(comparison.arms);
  rows[0].insert(rows[0].end(), tuned.begin(), tuned.end());
  for (std::size_t i = 0; i < comparison.arms.size(); ++i) {
    const Arm& arm = comparison.arms[i];
    const std::vector<double> scores = arm.scores(comparison.metric);
    const std::optional<PlainRival> plain = best_plain_method(comparison, arm);
    auto& row = rows.emplace_back(varied_cells(arm, keys));
    row.insert(
        row.end(),
        {mean_and_spread(scores), arm.scores(held_out).empty() ? "" : mean_and_spread(arm.scores(held_out)),
         std::to_string(scores.size()), difference_text(comparison.contrast_of(i)),
         plain ? fmt::format("{} {}", plain->name, score_text(plain->mean)) : "",
         scores.empty() ? "" : fmt::format("{:.0f}", mean_over_chosen(arm, &RunResult::parameters)),
         scores.empty() ? "" : fmt::format("{:.2f}", mean_over_chosen(arm, &RunResult::train_seconds)),
         arm.failures() == 0 ? "" : fmt::format("{} of {}", arm.failures(), arm.runs.size())});
    for (const std::string& key : tuned) row.push_back(value_of_key(usual_choice(arm), key));
  }
  return without_empty_columns(std::move(rows));
}

TextRows run_rows(const Comparison& comparison) {
  const std::vector<std::string> keys = varied_keys(comparison);
  std::vector<std::string> metrics{comparison.metric};
  if (!comparison.selection_metric.empty() && comparison.selection_metric != comparison.metric)
    metrics.push_back(comparison.selection_metric);
  TextRows rows{keys};
  rows[0].insert(rows[0].end(), {"seed", "tuned", "chosen", "status", "folder", "error"});
  rows[0].insert(rows[0].end() - 2, metrics.begin(), metrics.end());
  for (const Arm& arm : comparison.arms) {
    for (const ComparedRun& run : arm.runs) {
      auto& row = rows.emplace_back(varied_cells(arm, keys));
      row.insert(row.end(), {std::to_string(run.seed), settings_text(run.tuned), run.is_chosen ? "yes" : "no",
                             run.result.status});
      for (const std::string& metric : metrics)
        row.push_back(run.result.metrics.contains(metric) ? fmt::format("{}", run.result.metrics.at(metric))
                                                          : "");
      row.insert(row.end(), {run.folder.string(), run.result.error});
    }
  }
  return rows;
}

std::string method_text(const Comparison& comparison) {
  std::string text = fmt::format("{} {} is better; ± is the standard deviation over seeds.",
                                 comparison.prefers_lower() ? "Lower" : "Higher", comparison.metric);
  if (scores_reconstruction(comparison.metric))
    text += " It scores reconstruction: the links are those that were trained on.";
  if (!comparison.contrasts.empty()) {
    const Contrast& first = comparison.contrasts.front();
    const bool is_about_geometry =
        comparison.arms[first.baseline].is_flat() && !comparison.arms[first.arm].is_flat();
    text += fmt::format(" Differences are from the {}, paired by seed.",
                        is_about_geometry ? "nearest flat arm" : "first arm");
  }
  if (comparison.contrasts.size() > 1) text += " The intervals are not corrected for multiple comparisons.";
  if (!comparison.has_search()) return text + " No settings were tuned here.";
  text += fmt::format(" Each arm and seed chose its settings by {}; the last columns give the usual choice.",
                      comparison.selection_metric);
  if (comparison.selection_metric == comparison.metric)
    text += " That is the compared score itself, so it shows the best fit and not a prediction.";
  return text;
}

std::string comparison_text(const Comparison& comparison) {
  return fmt::format("{}\n{}\n{}\n", aligned(arm_rows(comparison)), wrapped(method_text(comparison)),
                     fmt::join(comparison.verdict(), "\n"));
}

std::string comparison_markdown(const Comparison& comparison) {
  TextRows rows = arm_rows(comparison);
  for (auto& row : rows) std::ranges::transform(row, row.begin(), markdown_text);
  std::string text = markdown_table(rows) + "\n" + markdown_text(method_text(comparison)) + "\n";
  for (const std::string& sentence : comparison.verdict())
    text += fmt::format("\n**{}**\n", markdown_text(sentence));
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("\nWarning: {}\n", markdown_text(warning));
  return text;
}

std::string comparison_csv(const Comparison& comparison) {
  const std::vector<std::string> keys = varied_keys(comparison);
  TextRows rows{keys};
  rows[0].emplace_back("metric");
  for (std::size_t i = 0; i < comparison.arms.size(); ++i) {
    rows.emplace_back(varied_cells(comparison.arms[i], keys)).push_back(comparison.metric);
    const Figures figures = figures_of(comparison, i);
    for (const auto& [name, value] : figures.items()) {
      if (i == 0) rows.front().push_back(name);
      rows.back().push_back(value.is_null()     ? ""
                            : value.is_string() ? value.get<std::string>()
                                                : value.dump());
    }
  }
  return spreadsheet_csv(rows);
}

std::string comparison_json(const Comparison& comparison) {
  Figures arms = Figures::array();
  for (std::size_t i = 0; i < comparison.arms.size(); ++i) {
    Figures& arm = arms.emplace_back(Figures{{"settings", Figures::object()}});
    for (const auto& [key, value] : comparison.arms[i].varied) arm["settings"][key] = value;
    arm.update(figures_of(comparison, i));
    arm["chosen_runs"] = Figures::array();
    for (const ComparedRun* run : comparison.arms[i].chosen())
      arm["chosen_runs"].push_back({{"seed", run->seed},
                                    {"folder", run->folder.string()},
                                    {"metrics", run->result.metrics},
                                    {"baselines", run->result.baselines}});
  }
  const Figures all{{"format_version", 1},
                    {"metric", comparison.metric},
                    {"selection_metric", comparison.selection_metric},
                    {"verdict", comparison.verdict()},
                    {"warnings", comparison.warnings},
                    {"arms", arms}};
  return all.dump(2, ' ', false, Figures::error_handler_t::replace) + '\n';
}

std::string runs_csv(const Comparison& comparison) { return spreadsheet_csv(run_rows(comparison)); }

}  // namespace horo
