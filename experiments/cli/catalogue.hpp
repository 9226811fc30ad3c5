#pragma once

#include <horo/experiments/training/built_model.hpp>

// The output of `horo list`, `horo describe` and `horo run --dry-run`.
namespace horo {

/// The names of one kind, or of all kinds if `kind` is empty, each with its summary.
std::string list_text(const Registry& registry, const std::string& kind);

/// Everything of that name: a shipped experiment, a section of the settings, or something in the registry.
std::string describe_text(const Registry& registry, const std::string& name);

/// Every key and option, as Markdown: the contents of docs/reference.md.
std::string reference_markdown(const Registry& registry);

/// The settings of a prepared experiment, then each parameter's shape and space as YAML comments.
std::string dry_run_text(const BuiltModel& built);

}  // namespace horo
