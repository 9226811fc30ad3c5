#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/settings/plugin.hpp>
#include <horo/framework/core/environment.hpp>
#include <horo/version.hpp>

#include "bindings.hpp"
#include "monitor.hpp"

namespace horo::python {

Registry registry_with(const std::vector<Path>& plugins) {
  Registry registry = standard_registry();
  for (const Path& plugin : plugins) load_plugin(registry, plugin);
  return registry;
}

Registry registry_for(const std::string& experiment, const std::vector<std::string>& overrides) {
  Config settings = read_experiment(experiment);
  apply_overrides(settings, overrides);
  Registry registry = standard_registry();
  load_plugins_of(settings, registry);
  return registry;
}

namespace {

// The classes are Python's, so that each can have a built-in base too.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* name, std::string_view message) {
    // A message may quote a damaged file.
    const nb::object text = nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace");
    PyErr_SetObject(nb::module_::import_("horo._errors").attr(name).ptr(), text.ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise("InputError", error.what());
  } catch (const NumericalError& error) {
    raise("NumericalError", error.what());
  } catch (const Interrupted& error) {
    raise("Interrupted", error.what());
  } catch (const Error& error) {
    raise("Error", error.what());
  }
}

}  // namespace
}  // namespace horo::python

NB_MODULE(_core, module) {
  using namespace horo::python;
  // Users keep models in globals until the interpreter ends, which is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = HORO_VERSION;
  module.attr("vector_instructions") = horo::vector_instructions();
  module.attr("usable_cores") = horo::thread_count();
  nb::class_<Monitor>(module, "Monitor")
      .def(nb::init())
      .def_rw("threads", &Monitor::threads)
      .def_rw("uses_cuda", &Monitor::uses_cuda)
      .def("start", &Monitor::start)
      .def("stop", &Monitor::stop)
      .def("take_messages", &Monitor::take_messages)
      .def("bar", &Monitor::bar);
  bind_input(module);
  bind_session(module);
  bind_comparison(module);
  bind_geometry(module);
}
