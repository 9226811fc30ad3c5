#include <algorithm>

#include <horo/experiments/cli/catalogue.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

std::vector<std::string> registry_kinds(const Registry& registry) {
  std::vector<std::string> kinds;
  for (const Registry::Entry& entry : registry.entries()) {
    if (std::ranges::count(kinds, entry.kind) == 0) kinds.push_back(entry.kind);
  }
  return kinds;
}

// One row for each key: name, type, default, meaning. The keys of a section follow with dotted names.
void add_option_rows(const std::vector<Option>& options, const std::string& prefix, TextRows& rows) {
  for (const Option& option : options) {
    if (option.type.kind == OptionType::Kind::section) {
      add_option_rows(option.type.options, prefix + option.name + ".", rows);
      continue;
    }
    const bool is_component = option.type.kind == OptionType::Kind::component;
    const std::string type = is_component ? option.type.component_kind : option.type.description;
    rows.push_back({prefix + option.name, option.type.is_list ? "list: " + type : type,
                    option.fallback.empty() ? "(not set)" : option.fallback, option.help});
  }
}

std::string options_text(const std::vector<Option>& options) {
  TextRows rows;
  add_option_rows(options, "", rows);
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("  {}: {}; {}{}\n      {}\n", row[0], row[1],
                        row[2].starts_with('(') ? "" : "default ", row[2], row[3]);
  }
  return text.empty() ? "  It has no options.\n" : text;
}

std::string options_markdown(const std::vector<Option>& options) {
  if (options.empty()) return "";
  TextRows rows;
  add_option_rows(options, "", rows);
  for (auto& row : rows) row[0] = fmt::format("`{}`", row[0]);
  rows.insert(rows.begin(), {"Key", "Type", "Default", "Meaning"});
  return "\n" + markdown_table(rows);
}

TextRows summaries(const Registry& registry, const std::string& kind) {
  TextRows rows;
  if (kind == "experiment") {
    for (const ShippedExperiment& shipped : shipped_experiments())
      rows.push_back({shipped.name, shipped.summary});
  }
  for (const Registry::Entry& entry : registry.entries()) {
    if (entry.kind == kind) rows.push_back({entry.name, entry.help});
  }
  return rows;
}

}  // namespace

std::string list_text(const Registry& registry, const std::string& kind) {
  std::vector<std::string> kinds = registry_kinds(registry);
  kinds.insert(kinds.begin(), "experiment");
  std::string text;
  for (const std::string& known : kinds) {
    const std::string plural =
        known == "geometry" ? "geometries" : known + (known.ends_with('s') ? "es" : "s");
    if (lowercase(kind) == known || lowercase(kind) == plural) return aligned(summaries(registry, known));
    text +=
        fmt::format("{}{}:\n{}", text.empty() ? "" : "\n", known, aligned(summaries(registry, known), "  "));
  }
  if (!kind.empty())
    throw InputError("list: received {}, expected one of: {}.{}", excerpt(kind), listed(kinds),
                     suggestion(kind, kinds));
  return text;
}

std::string describe_text(const Registry& registry, const std::string& name) {
  const std::string wanted = lowercase(name);
  std::vector<std::string> known;
  std::string text;
  const auto offer = [&](const std::string& candidate, std::string_view kind, const std::string& help,
                         const std::string& body) {
    known.push_back(candidate);
    if (candidate == wanted)
      text += fmt::format("{}{} ({}): {}\n{}", text.empty() ? "" : "\n", candidate, kind, help, body);
  };
  for (const Registry::Entry& entry : registry.entries())
    offer(entry.name, entry.kind, entry.help, options_text(entry.options));
  for (const ShippedExperiment& shipped : shipped_experiments()) {
    offer(shipped.name, "shipped experiment", shipped.path.string(), read_file(shipped.path));
  }
  const OptionType top = experiment_type();
  offer("experiment", "file", "The keys of an experiment.", options_text(top.options));
  for (const Option& option : top.options) {
    const bool is_component = option.type.kind == OptionType::Kind::component;
    offer(option.name, "setting", option.help,
          is_component ? aligned(summaries(registry, option.type.component_kind), "  ")
                       : options_text({option}));
  }
  if (text.empty())
    throw InputError("describe: received {}, expected a name from `horo list`.{}", excerpt(name),
                     suggestion(name, known));
  return text;
}

std::string reference_markdown(const Registry& registry) {
  std::string text =
      "# Reference\n\nEvery key and option. `horo list --markdown` writes this page from the declarations in "
      "the code.\n\n"
      "## Top-level keys\n" +
      options_markdown(experiment_type().options);
  for (const std::string& kind : registry_kinds(registry)) {
    text += fmt::format("\n## Kind: {}\n", kind);
    for (const Registry::Entry& entry : registry.entries()) {
      if (entry.kind == kind)
        text += fmt::format("\n### `{}`\n\n{}\n{}", entry.name, entry.help, options_markdown(entry.options));
    }
  }
  return text;
}

std::string dry_run_text(const BuiltModel& built) {
  TextRows rows{{"parameter", "shape", "space", "steps"}};
  for (const Parameter& parameter : built.parameters()) {
    const ManifoldPtr& manifold = parameter.value.manifold();
    const bool keeps_sign = parameter.curvature_of && !parameter.curvature_of->has(Ability::signed_curvature);
    const char* plain = keeps_sign ? "numbers of one sign" : "plain numbers";
    rows.push_back({parameter.name, to_string(parameter.value.shape()),
                    manifold ? fmt::format("{}: {}", manifold->name(), manifold->description()) : plain,
                    parameter.value.frozen()           ? "frozen"
                    : keeps_sign                       ? "in ln |c|"
                    : manifold && !manifold->is_flat() ? "Riemannian"
                                                       : "plain"});
  }
  return fmt::format("{}\n{}# {} in all\n", to_yaml(built.experiment.config()), aligned(rows, "# "),
                     counted(built.parameter_count(), "parameter"));
}

}  // namespace horo
