#include <algorithm>
#include <set>

#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/runs/run_result.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/settings/geometry_defaults.hpp>
#include <horo/experiments/settings/shared_files.hpp>
#include <horo/framework/config/released_keys.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>
#include <horo/framework/io/text/text_table.hpp>
#include <horo/models/model.hpp>

namespace horo {
namespace {

constexpr std::size_t largest_experiment_file = 1 << 20;

Path shipped_folder() { return std::filesystem::weakly_canonical(shared_files() / "configs"); }

Path locate_experiment(const std::string& name_or_path, const Origin& named_at) {
  Path file = named_at.directory / name_or_path;
  if (exists(file) && !is_directory(file)) return file;
  std::vector<std::string> names;
  for (const ShippedExperiment& shipped : shipped_experiments()) {
    if (shipped.name == lowercase(name_or_path)) return shipped.path;
    names.push_back(shipped.name);
  }
  const std::string advice = exists(file / "config.yaml") ? fmt::format(" To repeat that run, name {}.",
                                                                        (file / "config.yaml").string())
                                                          : suggestion(name_or_path, names);
  throw InputError("{}: received the experiment {}, expected a YAML file or one of: {}.{}", named_at.text(),
                   excerpt(name_or_path), listed(names), advice);
}

bool is_config_of_run(const Path& file) {
  const RunFolder folder{file.parent_path()};
  return file.filename() == folder.config().filename() &&
         (exists(folder.result()) || exists(folder.checkpoint()));
}

Config read_with_parents(const Path& file, std::vector<Path> children) {
  const Path absolute = std::filesystem::absolute(file).lexically_normal();
  const bool shipped = absolute.parent_path() == shipped_folder();
  const Origin origin{shipped ? file.filename().string() : file.string(), 1, absolute.parent_path(), shipped,
                      is_config_of_run(file) || std::ranges::any_of(children, is_config_of_run)};
  Config own = parse_yaml(as_text(read_file(file, largest_experiment_file), file), origin);
  if (own.kind != Config::Kind::map) {
    throw InputError("{}: received {}, expected an experiment: a map with keys such as data and model",
                     origin.source,
                     own.kind == Config::Kind::null ? "an empty file" : excerpt(to_inline_yaml(own)));
  }
  upgrade_released_keys(own);
  const Config* parent = own.find("extends");
  if (parent == nullptr) return own;

  children.push_back(file);
  const Path parent_file = locate_experiment(
      parent->kind == Config::Kind::scalar ? parent->text : to_inline_yaml(*parent), parent->origin);
  if (std::ranges::any_of(children, [&](const Path& child) { return equivalent(child, parent_file); })) {
    throw InputError("{}: extends: {} leads back to itself, expected a chain that ends",
                     parent->origin.text(), parent_file.string());
  }
  Config merged = read_with_parents(parent_file, std::move(children));
  own.erase("extends");
  merged.merge(own);
  upgrade_released_keys(merged);
  return merged;
}

// A shipped experiment's data.* settings describe its own file, and would be wrong for any other.
void forget_shipped_data(Config& experiment) {
  Config* data = experiment.find("data");
  if (data == nullptr) return;
  const bool has_own_file = std::ranges::any_of(std::array{"path", "relations"}, [&](const char* key) {
    const Config* value = data->find(key);
    return value != nullptr && !value->origin.shipped &&
           (value->kind == Config::Kind::scalar || !value->items.empty());
  });
  for (const std::string& key : std::vector(data->keys)) {
    const Config& value = *data->find(key);
    if (key != "type" && value.origin.shipped && (has_own_file || value.left_over)) data->erase(key);
  }
}

// The format that a run found is that of its own file.
void forget_stored_format(Config& experiment) {
  Config* data = experiment.find("data");
  Config* format = data == nullptr ? nullptr : data->find("format");
  if (format != nullptr && format->origin.from_run_folder && data->find("path") != nullptr &&
      !data->find("path")->origin.from_run_folder && data->find("path")->kind != Config::Kind::null)
    *format = Config::scalar("auto");
}

// Coordinates mean nothing without their space, so a run's embedding.tsv brings that run's geometry, unless
// the user sets one.
void adopt_geometry_of_points(Config& experiment) {
  const Config* data = experiment.find("data");
  const Config* type = data == nullptr ? nullptr : data->find("type");
  const Config* path = data == nullptr ? nullptr : data->find("path");
  if (type == nullptr || path == nullptr || lowercase(type->text) != "points") return;
  const Path file = path->origin.directory / path->text;
  const RunFolder source{file.parent_path()};
  if (file.filename() != source.embedding().filename() || !exists(source.result())) return;
  const RunResult result = RunResult::read(source.result());
  const auto adopt = [&](const char* key, const std::string& value) {
    const Config* geometry = experiment.find("geometry");
    if (geometry != nullptr && geometry->kind != Config::Kind::map) return;
    if (geometry != nullptr && geometry->find(key) != nullptr && !geometry->find(key)->origin.shipped) return;
    experiment.merge_at(fmt::format("geometry.{}", key),
                        Config::scalar(value, {source.result().string(), 0, {}, false}));
  };
  adopt("type", result.embeds_points ? result.geometry : "euclidean");
  if (result.embedding_c > 0) adopt("c", fmt::format("{}", result.embedding_c));
}

void flatten_into(const Config& config, const std::string& key,
                  std::vector<std::pair<std::string, std::string>>& settings) {
  if (config.items.empty())
    settings.emplace_back(key, config.kind == Config::Kind::scalar ? config.text : to_inline_yaml(config));
  for (std::size_t i = 0; i < config.items.size(); ++i) {
    const std::string part = config.kind == Config::Kind::map ? config.keys[i] : std::to_string(i);
    flatten_into(config.items[i], key.empty() ? part : fmt::format("{}.{}", key, part), settings);
  }
}

Option plugins_option() {
  return {"plugins", type::list(type::path()), "[]",
          "Libraries that add layers, geometries, models and the like. Their code runs with your rights."};
}

// A run or a comparison names its plugins, but only the user may load them.
std::string plugin_advice(const Config& experiment, const Registry& registry) {
  std::string flags;
  for (const Config& plugin : listed_plugins(experiment)) {
    if (std::ranges::count(registry.plugins, Path(plugin.text).filename(), &Path::filename) == 0)
      flags += " --plugin " + shell_word(plugin.text);
  }
  return flags.empty() ? ""
                       : "\nThis was made with plugins, which a run folder never loads by itself. If you "
                         "trust their code, add" +
                             flags;
}

Option geometry_option() {
  OptionType geometry = type::component(GeometryKind::name);
  geometry.default_type = "poincare";
  return {"geometry", geometry, geometry.default_type, "The space that points lie in."};
}

std::vector<Option> run_options() {
  const OptionType weight_rule = type::section({
      {"from", type::text(), Option::required, "A stored name, its first parts, or a pattern with *."},
      {"to", type::text(), Option::unset,
       "The model's name for it, with the same *. If not set, it is left out."},
      {"reshape", type::list(type::integer(1)), "[]", "A shape to give the tensor before `permute`."},
      {"permute", type::list(type::integer(0, Shape::max_rank - 1)), "[]",
       "A new order of its axes, in place of the conversion from PyTorch."},
      {"points", type::flag(), "false",
       "Whether another program's rows are points already, and not tangent vectors."},
  });
  const OptionType train = type::section({
      {"epochs", type::integer_or("auto", 0), "30",
       "The most passes over the training data. auto is for tables: 100, or down to 8 for a large one; for a "
       "map, 1,000 down to 250; for distances, 128 down to 16; for a graph_embedding, 100, or down to 5 from "
       "8,000,000 pairs on."},
      {"batch_size", type::integer_or("auto", 1), "64",
       "The examples in one step. auto is for tables: from 16 to 512, by their size."},
      {"average", type::fraction(), "0",
       "If above 0, the model that is validated and kept is a moving average of the weights, over about this "
       "fraction of the run so far."},
      {"schedule", type::component(ScheduleKind::name), "constant", "How the learning rate changes."},
      {"patience", type::integer(0), "0",
       "Stop after this many epochs with no better validation score; 0 never stops early. The best epoch is "
       "kept either way."},
      {"monitor", type::text(), Option::unset,
       "The validation score that chooses the best epoch, or last for the last epoch; the model's choice if "
       "not set."},
      {"refit", type::choice({"auto", "always", "never"}), "never",
       "Whether a predictor is trained again on all rows, once it has been scored, to predict new rows with. "
       "auto says so for up to 50,000 rows, unless training starts from train.weights."},
      {"checkpoint_seconds", type::non_negative(), "5",
       "The least time between checkpoints on disk. One is always written at the end, at a failure and at "
       "Ctrl-C."},
      {"weights", type::path(), Option::unset,
       "A safetensors file or a run folder to start from. Tensors are matched by name."},
      {"weight_map", type::list(weight_rule), "[]",
       "Rules that rename its tensors. The first that matches applies."},
      {"freeze", type::list(type::text()), "[]",
       "Names or patterns of the parameters that training leaves alone."},
  });
  return {
      plugins_option(),
      {"seed", type::integer(0, std::numeric_limits<Index>::max()), "0",
       "Decides the split, the starting values and the order of training."},
      {"precision", type::choice({"float32", "float64"}), "float32",
       "The type of parameters and activations."},
      geometry_option(),
      {"data", type::component(DataKind::name), Option::required, "The data, and how it is split."},
      {"model", type::component(ModelKind::name), Option::required, "What is trained."},
      {"optimizer", type::component(OptimizerKind::name), "adam", "How it is trained."},
      {"train", train, "{}", "For how long."},
      {"baselines", type::flag(), "true",
       "Whether plain methods are scored on the same split, and compared with the model."},
  };
}

}  // namespace

OptionType experiment_type() {
  const OptionType compare = type::section({
      {"vary", type::grid(), "{}",
       "The arms: every combination of these values. If it is empty, flat space and the experiment's curved "
       "geometry, or else the ball."},
      {"tune", type::grid(), "{}",
       "The search that each arm gets for each seed. A value such as 3x is a multiple of the arm's own."},
      {"flat", type::grid(), "{}",
       "What a flat arm tries in place of a curvature: the search again for each combination of these "
       "values."},
      {"seeds", type::integer(1, 1000), "5", "How many seeds each arm runs, counted up from `seed`."},
      {"metric", type::text(), Option::unset, "The score to compare; the model's main one if not set."},
  });
  return type::section(run_options() +
                       std::vector<Option>{{"compare", compare, "{}",
                                            "The plan for `horo compare`. A single run does not use it."}});
}

Config read_experiment(const std::string& name_or_path) {
  return read_with_parents(locate_experiment(name_or_path, {"command line", 0, {}, false}), {});
}

Config command_line_value(const std::string& text) {
  const Origin origin{"command line", 0, {}, false};
  const bool is_yaml = text.starts_with('[') || text.starts_with('{') || text == "null";
  return is_yaml ? parse_yaml(text, origin) : Config::scalar(text, origin);
}

void apply_overrides(Config& experiment, const std::vector<std::string>& overrides) {
  for (const std::string& argument : overrides) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos) {
      throw InputError(
          "command line: received {}, expected KEY=VALUE, such as train.epochs=10 or data.path=FILE",
          excerpt(argument));
    }
    experiment.merge_at(argument.substr(0, equals), command_line_value(argument.substr(equals + 1)));
    upgrade_released_keys(experiment);
  }
}

std::vector<Config> listed_plugins(const Config& experiment) {
  const Config* given = experiment.find("plugins");
  if (given == nullptr) return {};
  Config alone = Config::map();
  alone.set("plugins", *given);
  return Options::check(alone, type::section({plugins_option()}), {}).config().find("plugins")->items;
}

Options check_experiment(Config experiment, const Registry& registry) {
  const Registry known = with_default_geometries(registry);
  forget_shipped_data(experiment);
  forget_stored_format(experiment);
  adopt_geometry_of_points(experiment);
  if (experiment.find("device") != nullptr)
    throw InputError(
        "received the setting device, expected the flag --device, since a run does not depend on its device");
  Config checked;
  try {
    checked = Options::check(experiment, experiment_type(), known).config();
  } catch (const InputError& error) {
    throw InputError("{}{}", error.what(), plugin_advice(experiment, registry));
  }
  // The run's settings name the plugins that it really had.
  if (!registry.plugins.empty()) checked.find("plugins")->items.clear();
  for (const Path& plugin : registry.plugins)
    checked.find("plugins")->items.push_back(Config::scalar(plugin.string()));
  checked.erase("compare");
  settle_geometry_defaults(checked, experiment);
  return Options::check(checked, type::section(run_options()), known);
}

Options load_experiment(const std::string& name_or_path, const std::vector<std::string>& overrides,
                        const Registry& registry) {
  Config experiment = read_experiment(name_or_path);
  apply_overrides(experiment, overrides);
  return check_experiment(std::move(experiment), registry);
}

Options experiment_from_yaml(const std::string& yaml, const Registry& registry,
                             const std::vector<std::string>& overrides) {
  Config experiment = parse_yaml(yaml, {});
  apply_overrides(experiment, overrides);
  return check_experiment(std::move(experiment), registry);
}

ManifoldPtr geometry_of(const Config& experiment, const Registry& registry) {
  Config alone = Config::map();
  if (const Config* given = experiment.find("geometry")) alone.set("geometry", *given).erase("learn_c");
  const Registry known = with_default_geometries(registry);
  try {
    ManifoldPtr manifold = make_geometry(
        Options::check(alone, type::section({geometry_option()}), known).section("geometry"), known);
    for (const Parameter& curvature : curvatures_of(manifold)) curvature.value.track(false);
    return manifold;
  } catch (const InputError& error) {
    throw InputError("{}{}", error.what(), plugin_advice(experiment, registry));
  }
}

Options comparison_settings(const Config& experiment, const Registry& registry) {
  const Config* given = experiment.find("compare");
  const bool is_given = given != nullptr && given->kind != Config::Kind::null;
  return Options::check(is_given ? *given : Config::map(), experiment_type().options.back().type, registry,
                        "compare");
}

Options data_settings(const std::string& type, const Path& file, const std::vector<std::string>& overrides,
                      const Registry& registry) {
  for (const std::string& argument : overrides) {
    if (!argument.starts_with("data."))
      throw InputError(
          "command line: received {}, expected data.* settings alone, which say how to read the file",
          excerpt(argument));
  }
  Config settings = Config::map();
  settings.set("data", Config::typed(Config::scalar(type)));
  apply_overrides(settings, overrides);
  if (!file.empty())
    settings.merge_at("data.path", Config::scalar(file.string(), {"command line", 0, {}, false}));
  return Options::check(*settings.find("data"), type::component(DataKind::name), registry, "data");
}

std::vector<std::pair<std::string, std::string>> flat_settings(const Config& config) {
  std::vector<std::pair<std::string, std::string>> settings;
  flatten_into(config, "", settings);
  return settings;
}

std::vector<std::pair<std::string, std::string>> distinguishing_settings(const Config& experiment) {
  // Keys that release 0.1.0 lacks, with the values that its runs had in effect.
  const std::set<std::pair<std::string, std::string>> as_released{
      {"train.average", "0"},          {"model.calibrate", "false"},      {"model.class_weights", "none"},
      {"model.hierarchy_weight", "1"}, {"model.encode_columns", "never"}, {"model.bins", "16"},
      {"model.column_penalty", "0"},   {"model.category_dim", "8"},       {"model.angular_rate", "0"},
      {"model.hard_limit", "0"}};
  auto settings = flat_settings(experiment);
  std::erase_if(settings, [&, unset = to_inline_yaml(Config())](const auto& setting) {
    const auto& [key, value] = setting;
    return key == "baselines" || key == "train.refit" || as_released.contains(setting) || value == unset ||
           value == "[]" || (key.starts_with("data.") && key.ends_with(".format"));
  });
  return settings;
}

std::vector<Path> input_files(const Config& experiment) {
  std::vector<Path> files;
  for (const auto& [key, value] : flat_settings(experiment)) {
    if (std::error_code missing; key.starts_with("data.") && std::filesystem::exists(value, missing))
      std::ranges::copy(files_read_for(value), std::back_inserter(files));
  }
  return files;
}

std::vector<ShippedExperiment> shipped_experiments() {
  std::vector<ShippedExperiment> found;
  std::error_code missing_folder;
  for (const auto& entry : std::filesystem::directory_iterator(shipped_folder(), missing_folder)) {
    if (entry.path().extension() != ".yaml") continue;
    const std::string text = read_file(entry.path());
    found.push_back(
        {entry.path().stem().string(), entry.path(), std::string(trim(text.substr(1, text.find('\n') - 1)))});
  }
  std::ranges::sort(found, {}, &ShippedExperiment::name);
  return found;
}

}  // namespace horo
