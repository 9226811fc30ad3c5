#include <algorithm>
#include <cctype>
#include <functional>

#include <nlohmann/json.hpp>

#include <horo/experiments/compare/plan.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/config/released_keys.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

constexpr int plan_version = 1;

// Release 0.1.0 did not fill up the search of a flat arm, so its trials are the first of today's.
bool starts_with_trials_of(const PlannedArm& arm, const PlannedArm& earlier) {
  const auto settings_of = [](const Trial& trial) {
    return std::pair(trial.tuned, distinguishing_settings(parse_yaml(trial.experiment, {})));
  };
  const auto own = std::span(arm.trials).first(std::min(arm.trials.size(), earlier.trials.size()));
  const bool is_rest_added =
      std::all_of(arm.trials.begin() + std::ssize(own), arm.trials.end(), std::mem_fn(&Trial::is_added));
  return arm.varied == earlier.varied && arm.data_digest == earlier.data_digest && is_rest_added &&
         std::ranges::equal(own, earlier.trials, {}, settings_of, settings_of);
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, tuned, experiment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlannedArm, varied, trials, data_digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, name, arms, first_seed, seeds, metric, selection_metric,
                                   plugin_builds)

std::string settings_text(const Settings& settings) {
  std::string text;
  for (const auto& [key, value] : settings)
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", key, value);
  return text;
}

Index Plan::runs() const {
  Index count = 0;
  for (const PlannedArm& arm : arms) count += std::ssize(arm.trials) * seeds;
  return count;
}

Path Plan::run_folder(std::size_t arm, Index seed, std::size_t trial) const {
  constexpr std::size_t longest_name = 60;
  std::string folder = fmt::format("arm{}", arm + 1);
  for (const auto& [key, value] : arms[arm].varied) {
    folder += '-';
    std::ranges::copy_if(value.substr(value.rfind('/') + 1), std::back_inserter(folder),
                         [](unsigned char byte) {
                           return (byte < 0x80 && std::isalnum(byte) != 0) || byte == '.' || byte == '_';
                         });
  }
  return Path(folder.substr(0, longest_name)) /
         fmt::format("seed{}{}", seed, arms[arm].trials.size() > 1 ? fmt::format("-try{}", trial + 1) : "");
}

bool Plan::continues(const Plan& earlier) const {
  return std::ranges::equal(arms, earlier.arms, starts_with_trials_of) &&
         plugin_builds == earlier.plugin_builds && first_seed == earlier.first_seed && seeds >= earlier.seeds;
}

std::string Plan::to_json() const {
  nlohmann::json json = *this;
  json["format_version"] = plan_version;
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Plan Plan::read(const Path& path) {
  try {
    const auto json = nlohmann::json::parse(read_file(path));
    if (const int version = json.at("format_version"); version != plan_version)
      throw InputError("{}: received format version {}, expected {}; it needs a later Horo", path.string(),
                       version, plan_version);
    auto plan = json.get<Plan>();
    for (PlannedArm& arm : plan.arms) {
      for (Trial& trial : arm.trials) {
        Config experiment = parse_yaml(trial.experiment, {});
        upgrade_released_keys(experiment);
        trial.experiment = to_yaml(experiment);
      }
    }
    return plan;
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{} is damaged, expected the plan of a comparison: {}", path.string(), error.what());
  }
}

}  // namespace horo
