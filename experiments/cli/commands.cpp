#include <algorithm>
#include <iostream>

#include <horo/experiments/cli/catalogue.hpp>
#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/compare/execution.hpp>
#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/runs/verdict.hpp>
#include <horo/experiments/session/geometry_search.hpp>
#include <horo/experiments/session/run.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/settings/plugin.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/geometry/geometry_check.hpp>
#include <horo/framework/io/text/text_table.hpp>
#include <horo/layers/layer_check.hpp>

namespace horo::cli {
namespace {

ExitStatus report_outcome(const FinishedRun& run, const Invocation& call) {
  Terminal& terminal = call.terminal;
  terminal.clear_bar();
  if (run.result.status == "completed") {
    std::cout << fmt::format("{}Results are in {}; open {}\n", run_summary(run.result), run.folder.string(),
                             RunFolder{run.folder}.report().string());
    return success;
  }
  const std::string kept =
      fmt::format("the checkpoint of epoch {} is in {}", run.result.epochs, run.folder.string());
  if (run.result.status == "interrupted") {
    terminal.print(
        fmt::format("interrupted; {}. To continue: {}", kept, resume_command(run.folder, call.registry)));
    return interrupted;
  }
  terminal.print(fmt::format("error: {}\n{}", run.result.error, kept));
  return run_failed;
}

}  // namespace

void write_output(const Arguments& arguments, const std::function<void(std::ostream&)>& write) {
  if (arguments.out.empty()) return write(std::cout);
  std::vector<Path> inputs = files_read_for(arguments.file);
  for (const std::string& setting : arguments.overrides)
    std::ranges::copy(files_read_for(setting.substr(setting.find('=') + 1)), std::back_inserter(inputs));
  std::vector<std::string> runs = arguments.names;
  runs.push_back(arguments.subject);
  std::erase(runs, "");
  const auto add_data_of = [&](const Config& experiment) {
    std::ranges::copy(input_files(experiment), std::back_inserter(inputs));
  };
  for (const std::string& name : runs) {
    const RunFolder run{name};
    inputs.insert(inputs.end(), {run.path, run.path / Manifest::file_name});
    if (const Path plan = ComparisonFolder{name}.plan(); exists(plan)) {
      std::ranges::copy(Manifest(name).files(), std::back_inserter(inputs));
      for (const PlannedArm& arm : Plan::read(plan).arms)
        add_data_of(parse_yaml(arm.trials.front().experiment, {}));
    } else if (exists(run.config())) {
      std::ranges::copy(run.files(), std::back_inserter(inputs));
      add_data_of(read_experiment(run.config().string()));
    }
  }
  for (const Path& input : inputs) {
    if (std::error_code missing; std::filesystem::equivalent(arguments.out, input, missing)) {
      throw InputError("--out: received the input file {}, expected another", input.string());
    }
  }
  write_file(arguments.out, write);
}

Config read_experiment_and_plugins(const Invocation& call) {
  Config experiment = read_experiment(call.arguments.subject);
  apply_overrides(experiment, call.arguments.overrides);
  load_plugins_of(experiment, call.registry);
  return experiment;
}

Session load_session(const Invocation& call) {
  return Session::load(call.arguments.subject, call.registry, {.log = call.terminal.log()});
}

std::string resume_command(const Path& folder, const Registry& registry) {
  std::string command = "horo resume " + shell_word(folder.string());
  for (const Path& plugin : registry.plugins) command += " --plugin " + shell_word(plugin.string());
  return current_device() == Device::cpu ? command : command + " --device cuda";
}

ExitStatus run(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Options experiment = check_experiment(read_experiment_and_plugins(call), call.registry);
  if (arguments.dry_run) {
    if (experiment.text("geometry") == searched_geometry)
      call.terminal.log().note("a dry run does not choose a geometry, and shows the ball");
    Session session(with_geometry_assumed(experiment, call.registry), call.registry,
                    {.log = call.terminal.log()});
    session.prepare_fit();
    std::cout << dry_run_text(session.model());
    return success;
  }
  if (!arguments.out.empty() && exists(ComparisonFolder{arguments.out}.plan()))
    throw InputError("--out: {} holds a comparison, expected a run or a new folder", arguments.out);
  const Destination destination{arguments.out, Path(arguments.subject).stem().string(), arguments.force};
  return report_outcome(run_experiment(experiment, destination, call.registry, call.terminal.observer()),
                        call);
}

ExitStatus resume(const Invocation& call) {
  if (exists(ComparisonFolder{call.arguments.subject}.plan())) return resume_comparison(call);
  const Arguments& arguments = call.arguments;
  // A run may have used one thread to be reproducible, so it must not resume lock-free unless asked to.
  const Path earlier = RunFolder{arguments.subject}.result();
  const int threads = arguments.threads == 0 && exists(earlier)
                          ? std::min(RunResult::read(earlier).threads, thread_count())
                          : thread_count();
  FinishedRun resumed;
  with_threads(threads, [&] {
    resumed = resume_run(arguments.subject, arguments.overrides, call.registry, call.terminal.observer());
  });
  return report_outcome(resumed, call);
}

ExitStatus eval(const Invocation& call) {
  std::cout << to_json(load_session(call).evaluate(Input().with(call.arguments.overrides)));
  return success;
}

ExitStatus apply(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Session session = load_session(call);
  write_output(arguments, [&](std::ostream& out) {
    session.write_predictions(Input(Path(arguments.file)).with(arguments.overrides), out);
  });
  return success;
}

ExitStatus sample(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Session session = load_session(call);
  write_output(arguments, [&](std::ostream& out) {
    session.write_sample(arguments.count.value_or(1000), arguments.seed, out);
  });
  return success;
}

ExitStatus list(const Invocation& call) {
  std::cout << (call.arguments.markdown ? reference_markdown(call.registry)
                                        : list_text(call.registry, call.arguments.subject));
  return success;
}

ExitStatus describe(const Invocation& call) {
  std::cout << describe_text(call.registry, call.arguments.subject);
  return success;
}

ExitStatus check_layer(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  Config settings = Config::typed(command_line_value(arguments.subject));
  apply_overrides(settings, arguments.overrides);
  const Options layer = Options::check(settings, type::component(LayerKind::name), call.registry, "layer");
  const LayerCheck result =
      horo::check_layer(call.registry, layer, arguments.count.value_or(usual_input_dim));
  TextRows rows;
  for (const auto& [setting, check, passed, detail] : result.findings)
    rows.push_back({passed ? "ok" : "FAILED", setting, check, detail});
  std::cout << aligned(rows)
            << fmt::format("{} {}{}.\n", layer.text("type"), result.passed() ? "passes" : "fails",
                           result.refused_geometries.empty()
                               ? ""
                               : ", and refuses to run in " + listed(result.refused_geometries));
  return result.passed() ? success : run_failed;
}

ExitStatus check_geometry(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  Config settings = command_line_value(arguments.subject);
  if (settings.kind == Config::Kind::scalar) settings = Config::typed(settings);
  apply_overrides(settings, arguments.overrides);
  const ManifoldPtr manifold = geometry_to_check(call.registry, settings);
  bool passed = true;
  TextRows rows;
  for (const auto& [check, faults] :
       horo::check_geometry(*manifold, arguments.count.value_or(usual_input_dim))) {
    if (faults.empty()) rows.push_back({"ok", check, ""});
    for (const std::string& fault : faults) rows.push_back({"FAILED", check, fault});
    passed = passed && faults.empty();
  }
  std::cout << aligned(rows)
            << fmt::format("{} {}, as {}.\n", manifold->name(), passed ? "passes" : "fails",
                           manifold->description());
  return passed ? success : run_failed;
}

}  // namespace horo::cli
