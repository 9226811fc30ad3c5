#pragma once

#include <horo/framework/config/registry.hpp>
#include <horo/framework/io/files.hpp>
#include <horo/version.hpp>

/// Starts the one function of a plugin, which adds things to the registry:
///
///     HORO_PLUGIN(registry) { registry.add<horo::LayerKind>(...); }
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a parameter
#define HORO_PLUGIN(registry)                                                                          \
  extern "C" [[gnu::visibility("default")]] const char* horo_plugin_version() { return HORO_VERSION; } \
  extern "C" [[gnu::visibility("default")]] void horo_plugin_register(::horo::Registry& registry)
// NOLINTEND(bugprone-macro-parentheses)

namespace horo {

/// Runs a plugin's code, which adds to the registry. Does nothing if this registry has the plugin already. A
/// plugin is never unloaded.
void load_plugin(Registry& registry, const Path& file);

/// Loads what an experiment lists under `plugins`, unless that list comes from a run folder's config.yaml.
/// Nothing else in the library loads a plugin, so opening a run is safe.
void load_plugins_of(const Config& experiment, Registry& registry);

}  // namespace horo
