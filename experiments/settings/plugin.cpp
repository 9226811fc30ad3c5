#include <algorithm>

#include <dlfcn.h>

#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/settings/plugin.hpp>
#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>

namespace horo {
namespace {

void register_from_library(Registry& registry, const Path& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw InputError("it cannot be loaded ({}), expected one built with horo_add_plugin for Horo {}",
                     dlerror(),  // NOLINT(concurrency-mt-unsafe): each thread has its own
                     HORO_VERSION);
  }
  const auto version = reinterpret_cast<const char* (*)()>(dlsym(library, "horo_plugin_version"));
  const auto add_to = reinterpret_cast<void (*)(Registry&)>(dlsym(library, "horo_plugin_register"));
  if (version == nullptr || add_to == nullptr)
    throw InputError(
        "received a library without HORO_PLUGIN, expected one with HORO_PLUGIN(registry) {{ ... }}");
  if (std::string_view(version()) != HORO_VERSION)
    throw InputError("it was built for Horo {}, expected {}; build it again", version(), HORO_VERSION);
  add_to(registry);
}

}  // namespace

void load_plugin(Registry& registry, const Path& file) {
  if (!is_regular_file(file))
    throw InputError("the plugin {} {}, expected a library built with horo_add_plugin", file.string(),
                     exists(file) ? "is not a file" : "does not exist");
  const Path whole = canonical(file);
  if (std::ranges::count(registry.plugins, whole) > 0) return;
  Registry extended = registry;
  try {
    register_from_library(extended, whole);
  } catch (const Error& error) {
    throw InputError("the plugin {}: {}", file.string(), error.what());
  }
  extended.plugins.push_back(whole);
  extended.plugin_builds.insert(Digest().add(std::vector{read_file(whole)}).hex());
  registry = std::move(extended);
}

void load_plugins_of(const Config& experiment, Registry& registry) {
  for (const Config& plugin : listed_plugins(experiment)) {
    if (plugin.origin.from_run_folder) continue;
    try {
      load_plugin(registry, plugin.text);
    } catch (const InputError& error) {
      throw InputError("{}: {}", plugin.origin.text(), error.what());
    }
  }
}

}  // namespace horo
