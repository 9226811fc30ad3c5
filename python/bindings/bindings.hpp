#pragma once

#include <horo/experiments/settings/standard_registry.hpp>
#include <horo/framework/io/files.hpp>

#include "casters.hpp"

// The parts of horo._core. python/horo/_core.pyi declares the same for the type checker.
namespace horo::python {

namespace nb = nanobind;
using Texts = std::vector<std::string>;

void bind_input(nb::module_& module);
void bind_session(nb::module_& module);
void bind_comparison(nb::module_& module);
void bind_geometry(nb::module_& module);

/// The standard registry, with these plugins.
Registry registry_with(const std::vector<Path>& plugins);
/// The same with the plugins that an experiment lists.
Registry registry_for(const std::string& experiment, const std::vector<std::string>& overrides);

}  // namespace horo::python
