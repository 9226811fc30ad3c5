#include <horo/experiments/cli/worker.hpp>
#include <horo/experiments/compare/jobs.hpp>
#include <horo/experiments/distributed/ranks.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/settings/plugin.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo {

// NOLINTNEXTLINE(performance-unnecessary-value-param): load_plugin changes the copy
void run_worker(Registry registry, const Observer& observer) {
  const Archive command = observer.ranks->from_leader({});
  for (const std::string& plugin : command.texts("plugins")) load_plugin(registry, plugin);
  with_threads(static_cast<int>(command.integer("threads")), [&] {
    const DeviceScope scope(static_cast<Device>(command.integer("device")));
    if (command.has("experiment")) {
      Observer silent = observer;
      silent.log = {};  // the leader reports on the data
      Session(experiment_from_yaml(command.text("experiment"), registry), registry, silent).fit();
    } else {
      Jobs::load(command).run(registry, observer);
    }
  });
}

}  // namespace horo
