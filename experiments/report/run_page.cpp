#include <algorithm>
#include <array>

#include <horo/experiments/report/run_page.hpp>
#include <horo/experiments/runs/verdict.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

// One row for each score, with a column for each part of the data that has any.
TextRows score_rows(const Metrics& metrics) {
  const std::array<std::string, 5> prefixes{"cv_", "test_", "val_", "train_", ""};
  const bool has_reconstruction =
      std::ranges::any_of(metrics, [](const auto& metric) { return scores_reconstruction(metric.first); });
  const std::array<std::string, 5> titles{
      "cross-validation", "test", "validation", "training",
      has_reconstruction ? "data trained on (reconstruction)" : "data trained on"};
  std::map<std::string, std::array<std::string, 5>> cells;
  std::array<bool, 5> is_used{};
  for (const auto& [name, value] : metrics) {
    std::size_t part = 0;
    while (!name.starts_with(prefixes.at(part))) ++part;
    cells[name.substr(prefixes.at(part).size())].at(part) = score_text(value);
    is_used.at(part) = true;
  }
  TextRows rows;
  const auto add = [&](const std::string& name, const std::array<std::string, 5>& values) {
    rows.push_back({name});
    for (std::size_t part = 0; part < values.size(); ++part) {
      if (is_used.at(part)) rows.back().push_back(values.at(part));
    }
  };
  add("score", titles);
  for (const auto& [name, values] : cells) add(name, values);
  return rows;
}

// Points of a product are also drawn in each factor by itself.
void add_picture(Page& page, const Picture& picture) {
  page.picture(picture);
  const auto* scatter = std::get_if<Scatter>(&picture.content);
  const ManifoldPtr manifold =
      scatter != nullptr && !scatter->is_small ? scatter->points.values.manifold() : nullptr;
  if (!manifold || !manifold->is_product()) return;
  for (Index number = 1; const Manifold::Factor& factor : manifold->factors(scatter->points.values.width())) {
    Scatter own = *scatter;
    own.points.values = factor.points_of(own.points.values);
    own.density.reset();
    own.radii.clear();
    page.picture({fmt::format("{}_factor{}", picture.name, number),
                  fmt::format("{}: factor {}", picture.title, number),
                  fmt::format("The points' parts in {}.", factor.space->description()), std::move(own)});
    ++number;
  }
}

void add_search(Page& page, const RunResult::GeometrySearch& search) {
  page.heading("Choice of geometry");
  page.paragraph(
      search.text +
      " The weaker half was dropped after each round, so only scores after as many epochs can be compared.");
  TextRows rows{{"geometry", search.metric, "epochs"}};
  for (const auto& [signature, score, epochs] : search.candidates)
    rows.push_back({signature, score_text(score), std::to_string(epochs)});
  page.table(rows);
}

void add_curves(Page& page, const History& history) {
  if (history.epochs.empty()) return;
  page.heading("Curves");
  const auto add = [&](const std::string& name, const std::string& title, const std::vector<Series>& series) {
    page.picture({name, title, "", Chart{"epoch", name, series}});
  };
  const Metrics& first = history.epochs.front();
  std::vector<Series> losses{history.series("loss", "training")};
  if (first.contains("val_loss")) losses.push_back(history.series("val_loss", "validation"));
  add("loss", "Loss", losses);
  for (const auto& [name, value] : first) {
    const Series series = history.series(name, "");
    const bool is_constant = std::ranges::min(series.y) == std::ranges::max(series.y);
    if (name == "loss" || name == "val_loss" || (is_constant && !name.starts_with("val_"))) continue;
    add(name,
        name == "lr"             ? "Learning rate"
        : name == "c"            ? "Curvature"
        : name.starts_with("c.") ? "Curvature of geometry.factors" + name.substr(1)
                                 : name,
        {series});
  }
}

void add_health(Page& page, const RunResult& result, const Options& experiment) {
  page.heading("Numerical health");

  TextRows rows{{"check", "finding"},
                {"points clamped at the boundary", std::to_string(result.clamped_points)},
                {"largest distance from the origin", fmt::format("{:.3g}", result.largest_radius)}};
  const Options geometry = experiment.section("geometry");
  if (result.c != 0) {
    const bool is_learned = geometry.has("learn_c") && geometry.flag("learn_c");
    rows.push_back(
        {geometry.has("k") ? "k" : "c", fmt::format("{:.4g}, {}", geometry.has("k") ? -result.c : result.c,
                                                    is_learned ? "learned" : "fixed")});
  }
  rows.push_back({"repeatable to the bit", result.lock_free ? "no: threads trained without locks" : "yes"});
  page.table(rows);
}

}  // namespace

Page run_page(const std::string& name, const Options& experiment, const RunResult& result,
              const History& history, const std::vector<Picture>& pictures) {
  Page page(name);
  if (result.status == "completed") {
    if (!result.headline.empty())
      page.paragraph(
          fmt::format("{} {}", metric_title(result.headline), score_text(result.metrics.at(result.headline))),
          "lead");
  } else {
    page.paragraph(result.status == "failed" ? "The run failed: " + result.error
                                             : "The run was interrupted, and can be resumed.",
                   "alert");
  }
  page.paragraph(fmt::format("{}, with {} on {}.", result.description(),
                             counted(result.parameters, "parameter"), result.workers()));
  if (result.verdict) page.paragraph(result.verdict->text);
  for (const std::string& warning : result.warnings) page.paragraph("Warning: " + warning, "alert");
  if (!result.metrics.empty()) page.table(score_rows(result.metrics));
  for (const Picture& picture : pictures) add_picture(page, picture);
  if (result.search) add_search(page, *result.search);
  if (!result.baselines.empty()) {
    page.heading("Plain methods");
    page.table(baseline_rows(result));
  }

  add_curves(page, history);
  add_health(page, result, experiment);
  if (!result.input.empty()) page.heading("Input");
  for (const std::string& line : result.input) page.paragraph(line);
  page.heading("Settings");
  page.paragraph(fmt::format("The digest of the data is {}, and that of its split is {}.", result.data_digest,
                             result.split_digest));
  page.folded("config.yaml", to_yaml(experiment.config()));
  return page;
}

}  // namespace horo
