#include <horo/experiments/compare/execution.hpp>

#include "bindings.hpp"
#include "monitor.hpp"

namespace horo::python {

void bind_comparison(nb::module_& module) {
  module.def("compare", [](const std::string& experiment, const Texts& overrides, const Texts& vary,
                           const Texts& tune, bool skips_search, const Input& data, const Path& folder,
                           bool replace, Monitor& monitor) {
    const Registry registry = registry_for(experiment, overrides);
    monitor.run([&] {
      const Plan plan =
          make_plan({experiment, overrides, vary, tune, skips_search, data}, registry, monitor.log());
      Comparison comparison = run_comparison(plan, {folder, replace, 0, data}, registry, monitor.observer());
      std::ranges::for_each(comparison.warnings, monitor.log().warn);
      return comparison;
    });
  });
}

}  // namespace horo::python
