#include <iostream>

#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/compare/comparison_page.hpp>
#include <horo/experiments/compare/execution.hpp>
#include <horo/experiments/compare/summary.hpp>
#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo::cli {
namespace {

ExitStatus show_comparison(const Comparison& comparison, const Path& page, Terminal& terminal) {
  terminal.clear_bar();
  for (const std::string& warning : comparison.warnings) terminal.log().warn(warning);
  std::cout << comparison_text(comparison) << fmt::format("\nThe report is {}\n", page.string());
  const bool has_result =
      std::ranges::any_of(comparison.arms, [](const Arm& arm) { return !arm.chosen().empty(); });
  return has_result ? success : run_failed;
}

ExitStatus execute(const Plan& plan, const Path& folder, const Invocation& call) {
  try {
    const Comparison comparison = run_comparison(plan, {folder, call.arguments.force, call.arguments.jobs},
                                                 call.registry, call.terminal.observer());
    return show_comparison(comparison, ComparisonFolder{folder}.report(), call.terminal);
  } catch (const Interrupted&) {
    call.terminal.print("interrupted. To continue: " + resume_command(folder, call.registry));
    return interrupted;
  }
}

std::string plan_text(const Plan& plan) {
  std::string text;
  for (const PlannedArm& arm : plan.arms) {
    text += settings_text(arm.varied) + '\n';
    for (const Trial& trial : arm.trials)
      text += trial.tuned.empty() ? "" : fmt::format("  {}\n", settings_text(trial.tuned));
  }
  return text + fmt::format("{} over {}, compared on {}\n", counted(plan.runs(), "run"),
                            counted(plan.seeds, "seed"), plan.metric);
}

}  // namespace

ExitStatus compare(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  PlanRequest request{arguments.subject, arguments.overrides, arguments.vary, arguments.tune,
                      arguments.no_tune};
  if (arguments.count) request.overrides.push_back(fmt::format("compare.seeds={}", *arguments.count));
  if (!arguments.metric.empty()) request.overrides.push_back("compare.metric=" + arguments.metric);
  read_experiment_and_plugins(call);
  const Plan plan = make_plan(request, call.registry, call.terminal.log());
  if (arguments.dry_run) {
    std::cout << plan_text(plan);
    return success;
  }
  return execute(
      plan, arguments.out.empty() ? make_numbered_folder("compare-" + plan.name) : Path(arguments.out), call);
}

ExitStatus resume_comparison(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  if (!arguments.overrides.empty()) {
    throw InputError(
        "resume: received {} for a comparison, expected no settings; `horo compare` with the same --out and "
        "a larger --seeds adds seeds",
        excerpt(arguments.overrides.front()));
  }
  const Plan plan = Plan::read(ComparisonFolder{arguments.subject}.plan());
  require_same_data(plan, call.registry);
  return execute(plan, arguments.subject, call);
}

ExitStatus report(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const std::vector<Path> folders(arguments.names.begin(), arguments.names.end());
  if (const Path own = RunFolder{folders.front()}.report();
      folders.size() == 1 && arguments.metric.empty() && exists(own)) {
    const Manifest manifest(folders.front(), call.terminal.log());
    manifest.require_unchanged(own);
    manifest.warn_of_changes(RunFolder{folders.front()}.config());
    if (!arguments.out.empty()) write_output(arguments, [&](std::ostream& out) { out << read_file(own); });
    std::cout << fmt::format("The report is {}\n", arguments.out.empty() ? own.string() : arguments.out);
    return success;
  }
  const Comparison comparison = compare_runs(folders, lowercase(arguments.metric));
  if (!arguments.out.empty()) {
    write_output(arguments, [&](std::ostream& out) { out << comparison_page(comparison).html(); });
    return show_comparison(comparison, arguments.out, call.terminal);
  }
  const ComparisonFolder folder{make_numbered_folder("report")};
  write_comparison(comparison, folder);
  return show_comparison(comparison, folder.report(), call.terminal);
}

}  // namespace horo::cli
