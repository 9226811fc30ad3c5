#include <algorithm>
#include <set>

#include <horo/experiments/compare/arms.hpp>
#include <horo/experiments/compare/comparison.hpp>
#include <horo/experiments/compare/grids.hpp>
#include <horo/experiments/compare/plan.hpp>
#include <horo/experiments/session/geometry_search.hpp>
#include <horo/experiments/session/input_settings.hpp>
#include <horo/experiments/session/retraining.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

// From an experiment and the command line to a Plan.
namespace {

std::string selection_metric_for(const std::string& metric, const Metrics& scores, const Model& model,
                                 bool searches) {
  if (std::string name = selection_metric(metric, scores, model); !name.empty() || !searches) return name;
  throw InputError(
      "compare: received a search but no validation data, expected some, since settings are never chosen by "
      "{}; hold some out, or give --no-tune",
      metric);
}

void require_metrics(const Plan& plan, const PlannedArm& arm, const Metrics& scores) {
  for (const std::string& needed :
       {plan.metric, arm.trials.size() > 1 ? plan.selection_metric : plan.metric}) {
    if (scores.contains(needed)) continue;
    throw InputError(
        "compare: [{}] gives no {}, expected it from every arm; choose another with --metric, or give "
        "--no-tune",
        settings_text(arm.varied), needed);
  }
}

// The first arm's most important score among those that every arm gives, if there is one.
std::string common_headline(const std::vector<Metrics>& of_arms, const Model& model) {
  for (const std::string& name : model.headline_metrics()) {
    if (std::ranges::all_of(of_arms, [&](const Metrics& scores) { return scores.contains(name); }))
      return name;
  }
  return headline_among(model, of_arms.front());
}

void choose_metrics(Plan& plan, const std::vector<Metrics>& of_arms, const Model& model,
                    const Options& compare) {
  const Metrics& scores = of_arms.front();
  plan.metric = compare.has("metric") ? lowercase(compare.text("metric")) : common_headline(of_arms, model);
  const auto has_mean = [&](const Metrics& of_arm) {
    return of_arm.contains(cross_validated_name(plan.metric));
  };
  if (!compare.has("metric") && plan.metric.starts_with("test_") && std::ranges::all_of(of_arms, has_mean))
    plan.metric = cross_validated_name(plan.metric);
  if (!scores.contains(plan.metric)) {
    std::vector<std::string> names;
    for (const auto& [name, value] : scores) names.push_back(name);
    throw InputError("{}: received {}, expected one of: {}.{}", compare.where("metric"), excerpt(plan.metric),
                     listed(names), suggestion(plan.metric, names));
  }
  plan.selection_metric =
      selection_metric_for(plan.metric, scores, model, plan.runs() > std::ssize(plan.arms) * plan.seeds);
}

Options assumed(const Trial& trial, const Registry& registry) {
  return with_geometry_assumed(experiment_from_yaml(trial.experiment, registry), registry);
}

// Reads the trial's data and checks all of its settings, without training.
Session prepared(const Trial& trial, const Input& data, const Registry& registry, const Log& log = {}) {
  Session session(with_data_of(data, assumed(trial, registry), registry), registry, {.log = log});
  session.prepare_fit();
  return session;
}

// Every trial of an arm asks, and each new answer takes a read of the data.
AutomaticSettings automatic_settings_on(const Input& data, const Registry& registry) {
  return
      [&, known = std::map<std::string, std::map<std::string, double>>()](const Options& experiment) mutable {
        const Trial trial{.tuned = {}, .experiment = to_yaml(experiment.config())};
        if (!known.contains(trial.experiment))
          known[trial.experiment] = automatic_settings(prepared(trial, data, registry).model());
        return known.at(trial.experiment);
      };
}

// An untrained model shows which scores there will be.
Metrics scores_to_come(Session& session) {
  Metrics scores = session.evaluate();
  for (const auto& [name, value] : Metrics(scores)) {
    if (name.starts_with("test_") && cross_validates(session.experiment()))
      scores[cross_validated_name(name)] = value;
  }
  return scores;
}

// A search over splits would pick the easiest one.
void require_one_split(const PlannedArm& arm, const RunResult& first, const Input& data,
                       const Registry& registry) {
  std::set<Settings> tried;
  for (const Trial& trial : arm.trials) {
    Settings of_data = trial.tuned;
    std::erase_if(of_data, [](const auto& setting) { return !setting.first.starts_with("data"); });
    if (!tried.insert(of_data).second || tried.size() == 1) continue;
    const RunResult other = prepared(trial, data, registry).result();
    if (other.data_digest == first.data_digest && other.split_digest == first.split_digest) continue;
    throw InputError(
        "compare: received {} to tune, which changes the data or its split; expected it in --vary",
        settings_text(of_data));
  }
}

}  // namespace

Plan make_plan(const PlanRequest& request, const Registry& registry, const Log& log) {
  Config base = read_experiment(request.experiment);
  apply_overrides(base, request.overrides);
  apply_input(base, request.data, registry);
  // A refit takes as long as the run, and changes no score.
  const Config* refit = base.find("train") != nullptr ? base.find("train")->find("refit") : nullptr;
  if (refit != nullptr && refit->origin.shipped) apply_overrides(base, {"train.refit=never"});
  const Options compare = comparison_settings(base, registry);

  std::vector<std::string> fixed_keys;
  fixed_keys.reserve(request.overrides.size());
  for (const std::string& setting : request.overrides)
    fixed_keys.push_back(dotted_key(setting.substr(0, setting.find('='))));
  Config vary = request.vary.empty() ? own_grid(compare.section("vary").config(), fixed_keys)
                                     : grid_from_arguments(request.vary, "--vary");
  if (vary.keys.empty()) {
    const std::string own = check_experiment(base, registry).text("geometry");
    vary.set("geometry.type", command_line_value(fmt::format("[{}, {}]", flat_geometry,
                                                             own == flat_geometry ? "poincare" : own)));
  }
  fixed_keys.insert(fixed_keys.end(), vary.keys.begin(), vary.keys.end());
  const Config tune = request.tune.empty() && !request.skips_search
                          ? own_grid(compare.section("tune").config(), fixed_keys)
                          : grid_from_arguments(request.tune, "--tune");
  Plan plan;
  plan.name = Path(request.experiment).stem().string();
  plan.seeds = compare.integer("seeds");
  plan.plugin_builds = registry.plugin_builds;
  require_valid_grids(vary, tune, plan.seeds);
  const Config for_flat =
      request.skips_search ? Config::map() : flat_grid(compare.section("flat").config(), tune, fixed_keys);
  require_valid_grids(vary, for_flat, plan.seeds);
  if (const Config left_out = compare.section("flat").config();
      for_flat.keys.empty() && !left_out.keys.empty() && !tune.keys.empty())
    log.note(
        fmt::format("with this search, flat space does not try other values of {}; compare.flat adds them",
                    left_out.keys.front()));
  plan.arms = plan_arms(base, vary, tune, for_flat, automatic_settings_on(request.data, registry), registry);
  // Again, since evening the arms adds trials.
  require_few_runs(
      static_cast<double>(plan.seeds * std::ssize(plan.arms) * std::ssize(plan.arms.front().trials)));

  std::set<std::string> said;
  const auto once = [&](const auto& say) {
    return [&](const std::string& text) {
      if (said.insert(text).second) say(text);
    };
  };
  std::optional<Session> first;
  std::vector<Metrics> scores;
  for (PlannedArm& arm : plan.arms) {
    for (const Trial& trial : arm.trials) BuiltModel(assumed(trial, registry), registry, {});
    Session session = prepared(arm.trials.front(), request.data, registry, {once(log.note), once(log.warn)});
    arm.data_digest = session.result().data_digest;
    plan.first_seed = session.experiment().integer("seed");
    require_one_split(arm, session.result(), request.data, registry);
    scores.push_back(scores_to_come(session));
    if (!first) first.emplace(std::move(session));
  }
  choose_metrics(plan, scores, *first->model().model, compare);
  for (std::size_t k = 0; k < scores.size(); ++k) require_metrics(plan, plan.arms[k], scores[k]);
  return plan;
}

void require_same_data(const Plan& plan, const Registry& registry) {
  for (const PlannedArm& arm : plan.arms) {
    const std::string digest = prepared(arm.trials.front(), {}, registry).result().data_digest;
    if (digest == arm.data_digest) continue;
    throw InputError("[{}] the data has changed since the comparison began: received digest {}, expected {}",
                     settings_text(arm.varied), digest, arm.data_digest);
  }
  if (registry.plugin_builds != plan.plugin_builds)
    throw InputError(
        "the plugins are not the builds that the comparison began with, expected the same code in all runs");
}

}  // namespace horo
