#pragma once

#include <horo/experiments/settings/standard_registry.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

/// The keys at the top of an experiment file.
OptionType experiment_type();

/// An experiment file or the name of a shipped one, merged with what it extends but not yet checked.
Config read_experiment(const std::string& name_or_path);

/// Only lists, maps and null are read as YAML, so that a path or a name may hold ':' or '#'.
Config command_line_value(const std::string& text);

/// Applies KEY=VALUE arguments. Their paths are relative to the working directory.
void apply_overrides(Config& experiment, const std::vector<std::string>& overrides);

/// The items of `plugins`, as absolute paths. They are not loaded.
std::vector<Config> listed_plugins(const Config& experiment);

/// Checks every key, fills in the defaults, and leaves out `compare`.
Options check_experiment(Config experiment, const Registry& registry);

/// All three steps above.
Options load_experiment(const std::string& name_or_path, const std::vector<std::string>& overrides,
                        const Registry& registry);

/// The same for the text of a checked experiment, which has no `extends` and no relative paths.
Options experiment_from_yaml(const std::string& yaml, const Registry& registry,
                             const std::vector<std::string>& overrides = {});

/// The geometry of an unchecked experiment, with a fixed curvature. The other sections are not read, so their
/// plugins are not needed.
ManifoldPtr geometry_of(const Config& experiment, const Registry& registry);

/// The section `compare`, checked by itself, since the rest may be incomplete until an arm fills it in.
Options comparison_settings(const Config& experiment, const Registry& registry);

/// The checked settings for reading `file` with a source of this type. `overrides` may change the type.
Options data_settings(const std::string& type, const Path& file, const std::vector<std::string>& overrides,
                      const Registry& registry);

/// Each setting's dotted key and its value, in the file's order.
std::vector<std::pair<std::string, std::string>> flat_settings(const Config& config);

/// An experiment that can be run by its name.
struct ShippedExperiment {
  std::string name;
  Path path;
  /// The comment on its first line.
  std::string summary;
};
std::vector<ShippedExperiment> shipped_experiments();

/// Those of `flat_settings` that make two runs differ. It leaves out the keys that are not set, which a later
/// release may have more of, and data.format.
std::vector<std::pair<std::string, std::string>> distinguishing_settings(const Config& experiment);

/// The files that the data.* settings of an experiment lead to.
std::vector<Path> input_files(const Config& experiment);

}  // namespace horo
