#include <algorithm>

#include <horo/experiments/compare/comparison_page.hpp>
#include <horo/experiments/compare/execution.hpp>
#include <horo/experiments/compare/jobs.hpp>
#include <horo/experiments/compare/summary.hpp>
#include <horo/experiments/distributed/ranks.hpp>
#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/settings/experiment.hpp>

namespace horo {
namespace {

std::vector<Path> summaries_in(const ComparisonFolder& folder) {
  return {folder.report(), folder.runs(), folder.summary("csv"), folder.summary("json"),
          folder.summary("md")};
}

void remove_runs(const Plan& plan, const Path& folder, const Log& log) {
  for (std::size_t arm = 0; arm < plan.arms.size(); ++arm) {
    for (Index i = 0; i < plan.seeds; ++i) {
      for (std::size_t trial = 0; trial < plan.arms[arm].trials.size(); ++trial) {
        const RunFolder run{folder / plan.run_folder(arm, plan.first_seed + i, trial)};
        Manifest(run.path, log).remove_if([](const Path& /*file*/) { return true; });
        std::error_code holds_users_files;
        for (const Path& emptied : {run.plots(), run.path, run.path.parent_path()})
          std::filesystem::remove(emptied, holds_users_files);
      }
    }
  }
}

// Returns the plan to carry out: one that continues an earlier one keeps its trials.
Plan claim_folder(Plan plan, const ComparisonFolder& folder, bool force, const Log& log) {
  for (const PlannedArm& arm : plan.arms)
    require_inputs_kept(folder.path, input_files(parse_yaml(arm.trials.front().experiment, {})));
  Manifest manifest(folder.path, log);
  if (!exists(folder.plan())) {
    if (exists(RunFolder{folder.path}.result()))
      throw InputError("--out: {} holds a single run, expected a comparison or a new folder",
                       folder.path.string());
    if (!force) require_unused(folder.path);
    manifest.require_replaceable(summaries_in(folder));
    remove_runs(plan, folder.path, log);
  } else if (const Plan earlier = Plan::read(folder.plan()); force) {
    remove_runs(earlier, folder.path, log);
  } else if (!plan.continues(earlier)) {
    throw InputError(
        "--out: {} holds a comparison with other settings, data or plugins, or more seeds, expected the same "
        "one or a new folder; --force replaces it",
        folder.path.string());
  } else {
    plan.arms = earlier.arms;
  }
  manifest.claim({folder.plan()});
  write_file(folder.plan(), plan.to_json());
  manifest.remove_if([&](const Path& file) { return file != folder.plan(); });
  return plan;
}

// A run that was resumed separately, say for more epochs, would have an unfair advantage.
void require_as_planned(const ComparedRun& run, const Trial& trial) {
  const Settings found = flat_settings(read_experiment(RunFolder{run.folder}.config().string()));
  for (const auto& [key, planned] : distinguishing_settings(parse_yaml(trial.experiment, {}))) {
    const std::string expected = key == "seed" ? std::to_string(run.seed) : planned;
    if (key.starts_with("plugins") || value_of_key(found, key) == expected) continue;
    throw InputError(
        "{}: received {}={}, expected {} as the comparison planned; move that folder away to have it run "
        "again",
        run.folder.string(), key, value_of_key(found, key), expected);
  }
}

// Each run with the result that its folder holds, if any.
std::vector<Arm> arms_so_far(const Plan& plan, const Path& folder, const Registry& registry, const Log& log) {
  std::vector<Arm> arms;
  for (const PlannedArm& planned : plan.arms) {
    Arm arm{planned.varied, {}};
    const std::string geometry =
        experiment_from_yaml(planned.trials.front().experiment, registry).section("geometry").text("type");
    for (Index i = 0; i < plan.seeds; ++i) {
      for (std::size_t trial = 0; trial < planned.trials.size(); ++trial) {
        const Index seed = plan.first_seed + i;
        ComparedRun run{
            folder / plan.run_folder(arms.size(), seed, trial), seed, planned.trials[trial].tuned, {}};
        run.result.geometry = geometry;
        if (const Path file = RunFolder{run.folder}.result(); exists(file)) {
          require_as_planned(run, planned.trials[trial]);
          Manifest(run.folder, log).warn_of_changes(RunFolder{run.folder}.config());
          run.result = RunResult::read(file);
        }
        arm.runs.push_back(std::move(run));
      }
    }
    arms.push_back(std::move(arm));
  }
  return arms;
}

}  // namespace

Comparison run_comparison(const Plan& wanted, const ExecutionSettings& settings, const Registry& registry,
                          const Observer& observer) {
  const ComparisonFolder folder{settings.folder};
  const FolderLock lock(folder.path, observer.log);
  const Plan plan = claim_folder(wanted, folder, settings.force, observer.log);

  std::vector<Arm> arms = arms_so_far(plan, folder.path, registry, observer.log);

  std::vector<ComparedRun*> pending;
  Jobs jobs{{}, folder.plan(), plan.runs(), settings.jobs, settings.data};
  for (Index seed = 0; seed < plan.seeds; ++seed) {
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      const std::vector<Trial>& trials = plan.arms[arm].trials;
      for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        ComparedRun& run = arms[arm].runs[seed * trials.size() + trial];
        if (run.result.status == "completed" || run.result.status == "failed") continue;
        pending.push_back(&run);
        jobs.list.push_back({run.folder, trials[trial].experiment, run.seed});
      }
    }
  }
  const Index done = plan.runs() - std::ssize(pending);
  observer.log.note(fmt::format("comparing {} on {} over {}: {}{}, in {}", counted(std::ssize(arms), "arm"),
                                plan.metric, counted(plan.seeds, "seed"), counted(plan.runs(), "run"),
                                done > 0 ? fmt::format(", of which {} are done", done) : "",
                                folder.path.string()));
  if (observer.ranks != nullptr) observer.ranks->send_command(jobs.save(), registry);
  std::vector<RunResult> results = jobs.run(registry, observer);
  for (std::size_t i = 0; i < pending.size(); ++i) {
    // The result of a run that failed before starting has no geometry.
    results[i].geometry = pending[i]->result.geometry;
    pending[i]->result = std::move(results[i]);
  }

  Comparison comparison(plan.name, std::move(arms), plan.metric, plan.selection_metric);
  write_comparison(comparison, folder, observer.log);
  return comparison;
}

void write_comparison(const Comparison& comparison, const ComparisonFolder& folder, const Log& log) {
  Manifest manifest(folder.path, log);
  manifest.claim(summaries_in(folder));
  write_file(folder.summary("csv"), comparison_csv(comparison));
  write_file(folder.summary("json"), comparison_json(comparison));
  write_file(folder.summary("md"), comparison_markdown(comparison));
  write_file(folder.runs(), runs_csv(comparison));
  comparison_page(comparison).save(folder.report(), folder.plots(), manifest);
  manifest.seal();
}

}  // namespace horo
