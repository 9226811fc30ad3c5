#include <algorithm>
#include <cmath>
#include <set>

#include <horo/experiments/compare/comparison.hpp>
#include <horo/experiments/compare/plan.hpp>
#include <horo/experiments/session/geometry_search.hpp>
#include <horo/experiments/session/input_settings.hpp>
#include <horo/experiments/session/retraining.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/config/released_keys.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>

namespace horo {

// From an experiment and the command line to a Plan.
namespace {

// Values for some keys: one cell of a grid.
using Choice = std::vector<std::pair<std::string, Config>>;

std::string dotted(std::string key) {
  std::erase(key, ']');
  std::ranges::replace(key, '[', '.');
  return key == "geometry" ? "geometry.type" : key;
}

Config grid_from_arguments(const std::vector<std::string>& arguments, std::string_view flag) {
  Config grid = Config::map();
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos || trim(argument.substr(equals + 1)).empty())
      throw InputError("{}: received {}, expected KEY=A,B, such as model.dim=2,10", flag, excerpt(argument));
    const std::string key = dotted(argument.substr(0, equals));
    if (grid.find(key) != nullptr)
      throw InputError("{}: received {} twice, expected one list of its values", flag, key);
    std::string_view values = std::string_view(argument).substr(equals + 1);
    Config& list = grid.set(key, command_line_value("[]"));
    if (values.find_first_of("[{") != std::string_view::npos) {
      list = command_line_value(fmt::format("[{}]", values));
      const bool was_bracketed = list.items.size() == 1 && list.items[0].kind == Config::Kind::list;
      if (was_bracketed) list = Config(list.items[0]);
      continue;
    }
    for (; !values.empty(); values.remove_prefix(std::min(values.find(','), values.size() - 1) + 1))
      list.items.push_back(command_line_value(std::string(trim(values.substr(0, values.find(','))))));
  }
  return grid;
}

// A shipped grid is only a default. Any key from the user replaces all of it, and a key that is in
// `fixed_keys` is dropped from it.
Config own_grid(const Config& written, const std::vector<std::string>& fixed_keys) {
  const bool has_users_key =
      std::ranges::any_of(written.items, [](const Config& list) { return !list.origin.shipped; });
  Config grid = Config::map();
  for (std::size_t i = 0; i < written.keys.size(); ++i) {
    const std::string key = dotted(written.keys[i]);
    if (written.items[i].origin.shipped && (has_users_key || std::ranges::count(fixed_keys, key) > 0))
      continue;
    grid.set(key, written.items[i]);
  }
  return grid;
}

// A starter's compare.flat belongs to its own search of the rate, and is used whole or not at all.
Config flat_grid(const Config& written, const Config& tune, const std::vector<std::string>& fixed_keys) {
  Config grid = own_grid(written, fixed_keys);
  if (grid.keys.empty() || !grid.items.front().origin.shipped) return grid;
  const Config* rates = tune.find("optimizer.lr");
  return rates != nullptr && rates->origin.shipped && grid.keys.size() == written.keys.size() ? grid
                                                                                              : Config::map();
}

std::vector<Choice> cells_of_grid(const Config& grid) {
  std::vector<Choice> cells{{}};
  for (std::size_t i = 0; i < grid.keys.size(); ++i) {
    std::vector<Choice> longer;
    for (const Choice& cell : cells) {
      for (const Config& value : grid.items[i].items)
        longer.emplace_back(cell).emplace_back(grid.keys[i], value);
    }
    cells = std::move(longer);
  }
  return cells;
}

void require_few_runs(double runs) {
  if (runs > Plan::most_runs)
    throw InputError(
        "compare: received a plan of {:.0f} runs, expected at most {}; vary or tune fewer values", runs,
        Plan::most_runs);
}

void require_valid_grids(const Config& vary, const Config& tune, Index seeds) {
  auto runs = static_cast<double>(seeds);
  for (const Config* grid : {&vary, &tune}) {
    for (std::size_t i = 0; i < grid->keys.size(); ++i) {
      const std::string& key = grid->keys[i];
      const std::string where = grid->items[i].origin.text();
      runs *= static_cast<double>(grid->items[i].items.size());
      if (grid->items[i].items.empty())
        throw InputError("{}: {}: received no values, expected some", where, key);
      if (key == "seed" || key.starts_with("compare") || key.starts_with("plugins"))
        throw InputError(
            "{}: received {} to vary or tune, expected a setting of the data, model or training; --seeds N "
            "gives the seeds",
            where, key);
      if (grid == &tune && vary.find(key) != nullptr)
        throw InputError("{}: received {} both to vary and to tune, expected one or the other", where, key);
      if (grid == &tune && key == "geometry.type")
        throw InputError(
            "{}: received geometry.type to tune, expected it in --vary, so that each geometry gets its own "
            "search",
            where);
    }
  }
  require_few_runs(runs);
}

std::optional<std::string> setting_of(const Options& experiment, const std::string& key) {
  const std::string wanted = current_key(experiment.config(), key);
  for (const auto& [known, value] : flat_settings(experiment.config())) {
    if (known == wanted) return value;
  }
  return std::nullopt;
}

// "3x" is three times the arm's own value.
Config with_multiple_resolved(const Config& value, const std::string& key, const Options& arm) {
  const std::optional<double> factor =
      value.text.ends_with('x') ? parse_number(value.text.substr(0, value.text.size() - 1)) : std::nullopt;
  if (!factor) return value;
  const std::optional<double> own = parse_number(setting_of(arm, key).value_or(""));
  if (!own)
    throw InputError("{}: {}: received {}, expected such a multiple only for a key that holds a number",
                     value.origin.text(), key, value.text);
  return Config::scalar(fmt::format("{:.12g}", *factor * *own), value.origin);
}

// A multiple of geometry.c is one of a sphere's k too, and of the curvature of each curved factor of a
// product.
Choice with_own_curvature_keys(const Choice& choice, const Options& arm) {
  const Options geometry = arm.section("geometry");
  Choice own;
  for (const auto& [key, value] : choice) {
    if (key != "geometry.c" || !value.text.ends_with('x') || geometry.has("c")) {
      own.emplace_back(key, value);
    } else if (geometry.has("k")) {
      own.emplace_back("geometry.k", value);
    } else if (geometry.has("factors")) {
      for (Index i = 0; const Options& factor : geometry.sections("factors")) {
        if (factor.text("type") != flat_geometry && (factor.has("c") || factor.has("k")))
          own.emplace_back(fmt::format("geometry.factors.{}.{}", i, factor.has("c") ? "c" : "k"), value);
        ++i;
      }
    }
  }
  return own;
}

Config merged(Config config, const Choice& choice) {
  for (const auto& [key, value] : choice) {
    // A whole geometry, such as a product with its factors, may stand for a type.
    config.merge_at(key == "geometry.type" && value.kind == Config::Kind::map ? "geometry" : key, value);
    upgrade_released_keys(config);
  }
  return config;
}

Choice without_curvature(Choice choice) {
  std::erase_if(choice, [](const auto& part) { return is_curvature_key(part.first); });
  return choice;
}

// Each cell of the search again, with its learning rate moved in `parts` equal ratios towards the next higher
// one.
std::vector<Choice> finer_rates(const std::vector<Choice>& search, Index parts) {
  const Index position =
      std::ranges::find(search.front(), "optimizer.lr", &Choice::value_type::first) - search.front().begin();
  if (position == std::ssize(search.front())) return {};
  const auto rate_in = [&](const Choice& tuned) {
    return parse_number(tuned[position].second.text).value_or(0);
  };
  std::set<double> rates;
  for (const Choice& tuned : search) rates.insert(rate_in(tuned));
  std::vector<Choice> finer;
  for (Index part = 1; part < parts && rates.size() > 1; ++part) {
    for (Choice tuned : search) {
      // The highest rate moves down, between the steps of the one below, so that all arms search one range.
      auto next = rates.upper_bound(rate_in(tuned));
      const double steps = next == rates.end() ? 0.5 - static_cast<double>(part) : static_cast<double>(part);
      if (next == rates.end()) --next;
      const double factor = std::pow(*next / *std::prev(next), steps / static_cast<double>(parts));
      tuned[position].second.text = fmt::format("{:.3g}", factor * rate_in(tuned));
      finer.push_back(std::move(tuned));
    }
  }
  return finer;
}

class Planner {
 public:
  Planner(Config base, const Registry& registry) : base_(std::move(base)), registry_(registry) {}

  // Choices that give the same experiment, such as flat space with any c, become one arm or trial.
  void add_arm(const Choice& varied, const std::vector<Choice>& search, const Config& for_flat) {
    SearchedArm next{{}, {}, search};
    next.config = with(base_, varied, next.arm.varied);
    const Options own = check_experiment(next.config, registry_);
    // The search may name the keys of factors that only the default gives.
    if (const Config* factors =
            own.section("geometry").has("factors") ? own.config().find("geometry")->find("factors") : nullptr;
        factors != nullptr && next.config.find("geometry")->find("factors") == nullptr)
      next.config.merge_at(
          "geometry.factors",
          parse_yaml(registry_.find(GeometryKind::name, "product")->options.front().fallback, {}));
    for (Choice& tuned : next.search) {
      tuned = with_own_curvature_keys(tuned, own);
      for (auto& [key, value] : tuned) {
        if (!is_curvature_key(key) || setting_of(own, key)) value = with_multiple_resolved(value, key, own);
      }
      add_trial(next, tuned, false);
    }
    next.own_trials = std::ssize(next.arm.trials);
    if (own.section("geometry").text("type") == flat_geometry) add_flat_trials(next, for_flat);
    const auto is_same = [&](const SearchedArm& other) { return other.arm.trials == next.arm.trials; };
    if (std::ranges::none_of(arms_, is_same)) arms_.push_back(std::move(next));
  }

  // An arm with fewer trials than another spends the rest on a finer search of the learning rate.
  std::vector<PlannedArm> evened_arms() {
    Index most = 0;
    for (const SearchedArm& each : arms_) most = std::max(most, std::ssize(each.arm.trials));
    std::vector<PlannedArm> arms;
    for (SearchedArm& each : arms_) {
      for (const Choice& tuned :
           finer_rates(each.search, 1 + divide_up(most - std::ssize(each.arm.trials), each.own_trials))) {
        if (std::ssize(each.arm.trials) < most) add_trial(each, tuned, true);
      }
      arms.push_back(each.arm);
    }
    return arms;
  }

 private:
  struct SearchedArm {
    PlannedArm arm;
    Config config;
    std::vector<Choice> search;
    /// How many different ones the search gives.
    Index own_trials = 0;
  };

  void add_trial(SearchedArm& to, const Choice& tuned, bool is_added) const {
    Trial trial{.tuned = {}, .experiment = {}, .is_added = is_added};
    trial.experiment = to_yaml(check_experiment(with(to.config, tuned, trial.tuned), registry_).config());
    if (std::ranges::count(to.arm.trials, trial.experiment, &Trial::experiment) == 0)
      to.arm.trials.push_back(std::move(trial));
  }

  // The search again for each cell of compare.flat. A multiple there is of the trial's own value.
  void add_flat_trials(SearchedArm& to, const Config& for_flat) const {
    for (const Choice& cell : for_flat.keys.empty() ? std::vector<Choice>() : cells_of_grid(for_flat)) {
      try {
        for (const Choice& searched : to.search) {
          Choice tuned = searched;
          const Options own = check_experiment(merged(to.config, without_curvature(tuned)), registry_);
          for (const auto& [key, given] : cell) {
            auto place = std::ranges::find(tuned, key, &Choice::value_type::first);
            if (place == tuned.end()) place = tuned.insert(place, {key, {}});
            place->second = with_multiple_resolved(given, key, own);
            // A starter's data.* settings are dropped for a file of the user's, but these hold for any.
            place->second.origin.shipped = false;
          }
          const BuiltModel accepts_settings(
              check_experiment(merged(to.config, without_curvature(tuned)), registry_), registry_, {});
          add_trial(to, tuned, true);
        }
      } catch (const InputError&) {
        // A starter's settings may not suit the model, the task or the data that the user has chosen.
        if (!cell.front().second.origin.shipped) throw;
      }
    }
  }

  Config with(const Config& config, Choice choice, Settings& shown) const {
    drop_unused_curvature(config, choice);
    const Config result = merged(config, choice);
    const Options checked = check_experiment(result, registry_);
    for (const auto& [key, value] : choice) {
      const std::string typed = value.kind == Config::Kind::scalar ? value.text : to_inline_yaml(value);
      const std::string standard = setting_of(checked, key).value_or(typed);
      // A path is shorter as it was typed.
      shown.emplace_back(key,
                         standard.starts_with('/') || value.kind == Config::Kind::map ? typed : standard);
    }
    return result;
  }

  // One search serves all arms, so it may give a curvature to a geometry that has no use for one.
  void drop_unused_curvature(const Config& config, Choice& choice) const {
    Choice rest = without_curvature(choice);
    if (rest.size() == choice.size()) return;
    const Options checked = check_experiment(merged(config, rest), registry_);
    const Options geometry = checked.section("geometry");
    const bool is_flat =
        geometry.text("type") != searched_geometry && geometry_of(checked.config(), registry_)->is_flat();
    std::erase_if(choice, [&](const auto& part) {
      return is_curvature_key(part.first) &&
             (is_flat || !geometry.has(part.first.substr(part.first.find('.') + 1)));
    });
  }

  Config base_;
  const Registry& registry_;
  std::vector<SearchedArm> arms_;
};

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
    fixed_keys.push_back(dotted(setting.substr(0, setting.find('='))));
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
  Planner planner(base, registry);
  const std::vector<Choice> search = cells_of_grid(tune);
  for (const Choice& varied : cells_of_grid(vary)) planner.add_arm(varied, search, for_flat);
  plan.arms = planner.evened_arms();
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
