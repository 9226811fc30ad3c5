#include <algorithm>
#include <cmath>
#include <set>

#include <horo/experiments/compare/arms.hpp>
#include <horo/experiments/compare/comparison.hpp>
#include <horo/experiments/compare/grids.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/training/built_model.hpp>
#include <horo/framework/config/released_keys.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>

namespace horo {

namespace {

std::optional<std::string> setting_of(const Options& experiment, const std::string& key) {
  const std::string wanted = current_key(experiment.config(), key);
  for (const auto& [known, value] : flat_settings(experiment.config())) {
    if (known == wanted) return value;
  }
  return std::nullopt;
}

// "3x" is three times the arm's own value.
Config with_multiple_resolved(const Config& value, const std::string& key, const Options& arm,
                              const AutomaticSettings& automatic) {
  const std::optional<double> factor =
      value.text.ends_with('x') ? parse_number(value.text.substr(0, value.text.size() - 1)) : std::nullopt;
  if (!factor) return value;
  const auto number = [&](double product) {
    return Config::scalar(fmt::format("{:.12g}", product), value.origin);
  };
  const std::string written = setting_of(arm, key).value_or("");
  if (const std::optional<double> own = parse_number(written)) return number(*factor * *own);
  if (const auto chosen = written == "auto" ? automatic(arm) : std::map<std::string, double>();
      chosen.contains(key)) {
    const double product = *factor * chosen.at(key);
    // The user cannot know which factor gives a whole number of epochs or rows, so those are rounded up.
    return number(key.starts_with("train.") ? std::ceil(product - 1e-9) : product);
  }
  throw InputError("{}: {}: received {}, expected such a multiple only for a key that holds a number",
                   value.origin.text(), key, value.text);
}

// A multiple of geometry.c is one of a sphere's k too, and of the curvature of each curved factor of a
// product.
GridCell with_own_curvature_keys(const GridCell& choice, const Options& arm) {
  const Options geometry = arm.section("geometry");
  GridCell own;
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

Config merged(Config config, const GridCell& choice) {
  for (const auto& [key, value] : choice) {
    // A whole geometry, such as a product with its factors, may stand for a type.
    config.merge_at(key == "geometry.type" && value.kind == Config::Kind::map ? "geometry" : key, value);
    upgrade_released_keys(config);
  }
  return config;
}

GridCell without_curvature(GridCell choice) {
  std::erase_if(choice, [](const auto& part) { return is_curvature_key(part.first); });
  return choice;
}

// Each cell of the search again, with its learning rate moved in `parts` equal ratios towards the next higher
// one.
std::vector<GridCell> finer_rates(const std::vector<GridCell>& search, Index parts) {
  const Index position = std::ranges::find(search.front(), "optimizer.lr", &GridCell::value_type::first) -
                         search.front().begin();
  if (position == std::ssize(search.front())) return {};
  const auto rate_in = [&](const GridCell& tuned) {
    return parse_number(tuned[position].second.text).value_or(0);
  };
  std::set<double> rates;
  for (const GridCell& tuned : search) rates.insert(rate_in(tuned));
  std::vector<GridCell> finer;
  for (Index part = 1; part < parts && rates.size() > 1; ++part) {
    for (GridCell tuned : search) {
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
  Planner(Config base, const AutomaticSettings& automatic, const Registry& registry)
      : base_(std::move(base)), automatic_(automatic), registry_(registry) {}

  // Choices that give the same experiment, such as flat space with any c, become one arm or trial.
  void add_arm(const GridCell& varied, const std::vector<GridCell>& search, const Config& for_flat) {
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
    for (GridCell& tuned : next.search) {
      tuned = with_own_curvature_keys(tuned, own);
      for (auto& [key, value] : tuned) {
        if (!is_curvature_key(key) || setting_of(own, key))
          value = with_multiple_resolved(value, key, own, automatic_);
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
      for (const GridCell& tuned :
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
    std::vector<GridCell> search;
    /// How many different ones the search gives.
    Index own_trials = 0;
  };

  void add_trial(SearchedArm& to, const GridCell& tuned, bool is_added) const {
    Trial trial{.tuned = {}, .experiment = {}, .is_added = is_added};
    trial.experiment = to_yaml(check_experiment(with(to.config, tuned, trial.tuned), registry_).config());
    if (std::ranges::count(to.arm.trials, trial.experiment, &Trial::experiment) == 0)
      to.arm.trials.push_back(std::move(trial));
  }

  // The search again for each cell of compare.flat. A multiple there is of the trial's own value.
  void add_flat_trials(SearchedArm& to, const Config& for_flat) const {
    for (const GridCell& cell : for_flat.keys.empty() ? std::vector<GridCell>() : cells_of_grid(for_flat)) {
      try {
        for (const GridCell& searched : to.search) {
          GridCell tuned = searched;
          const Options own = check_experiment(merged(to.config, without_curvature(tuned)), registry_);
          for (const auto& [key, given] : cell) {
            auto place = std::ranges::find(tuned, key, &GridCell::value_type::first);
            if (place == tuned.end()) place = tuned.insert(place, {key, {}});
            place->second = with_multiple_resolved(given, key, own, automatic_);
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

  Config with(const Config& config, GridCell choice, Settings& shown) const {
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
  void drop_unused_curvature(const Config& config, GridCell& choice) const {
    GridCell rest = without_curvature(choice);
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
  const AutomaticSettings& automatic_;
  const Registry& registry_;
  std::vector<SearchedArm> arms_;
};

}  // namespace

std::vector<PlannedArm> plan_arms(const Config& base, const Config& vary, const Config& tune,
                                  const Config& for_flat, const AutomaticSettings& automatic,
                                  const Registry& registry) {
  Planner planner(base, automatic, registry);
  const std::vector<GridCell> search = cells_of_grid(tune);
  for (const GridCell& varied : cells_of_grid(vary)) planner.add_arm(varied, search, for_flat);
  return planner.evened_arms();
}

}  // namespace horo
