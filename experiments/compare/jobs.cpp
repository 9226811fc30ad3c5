#include <mutex>
#include <thread>

#include <horo/experiments/compare/jobs.hpp>
#include <horo/experiments/compare/plan.hpp>
#include <horo/experiments/distributed/ranks.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/session/input_settings.hpp>
#include <horo/experiments/session/run.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo {
namespace {

// An exception, such as a full disk, is not recorded in the run's folder, so the next invocation retries.
RunResult result_of(const Jobs::Job& job, const Input& data, const Registry& registry,
                    const Observer& observer) {
  Observer silent;
  silent.stop = observer.stop;
  try {
    if (exists(RunFolder{job.folder}.checkpoint()) && job.experiment.find(memory_path) == std::string::npos)
      return resume_run(job.folder, {}, registry, silent).result;
    const Options experiment =
        experiment_from_yaml(job.experiment, registry, {fmt::format("seed={}", job.seed)});
    return run_experiment(with_data_of(data, experiment, registry), {job.folder, "", true}, registry, silent)
        .result;
  } catch (const std::exception& error) {
    RunResult failed;
    failed.status = "failed";
    failed.error = error.what();
    return failed;
  }
}

// Round-robin, with each round shifted by one rank, so that no rank gets all runs of the slower arm.
std::vector<Index> jobs_of_rank(Index jobs, int rank, int ranks) {
  std::vector<Index> own = indices(jobs);
  std::erase_if(own, [&](Index job) { return (job + job / ranks) % ranks != rank; });
  return own;
}

void check_data_on_all_ranks(Ranks& ranks, const Path& plan_file, const Registry& registry) {
  if (!exists(plan_file))
    throw InputError("{} is not there, expected a folder that every rank sees", plan_file.string());
  if (!ranks.leads()) require_same_data(Plan::read(plan_file), registry);
  ranks.barrier();
}

void gather_results(Ranks& ranks, const std::vector<Index>& own, std::vector<RunResult>& results) {
  Archive sent;
  for (const Index job : own) sent.put_text(std::to_string(job), results[job].to_json());
  const std::vector<std::string> all = ranks.gather(sent.bytes());
  for (int rank = 0; rank < ranks.count(); ++rank) {
    const Path source = fmt::format("what rank {} sent", rank);
    const Archive received = Archive::from_bytes(all[rank], source);
    for (const Index job : jobs_of_rank(std::ssize(results), rank, ranks.count()))
      results[job] = RunResult::from_json(received.text(std::to_string(job)), source);
  }
}

}  // namespace

std::vector<RunResult> Jobs::run(const Registry& registry, const Observer& observer) const {
  Ranks* ranks = observer.ranks;
  const int rank_count = ranks != nullptr ? ranks->count() : 1;
  if (ranks != nullptr) check_data_on_all_ranks(*ranks, plan_file, registry);
  const std::vector<Index> own =
      jobs_of_rank(std::ssize(list), ranks != nullptr ? ranks->rank() : 0, rank_count);
  // Sized by the whole plan, so that a run has the same threads, bits and speed in any invocation.
  // Runs that shared a GPU would only take turns on it.
  const Device device = current_device();
  const Index workers = std::min<Index>(at_once > 0             ? at_once
                                        : device == Device::cpu ? thread_count()
                                                                : 1,
                                        divide_up(planned, rank_count));
  const int threads = std::max(1, thread_count() / static_cast<int>(workers));

  const Index done_before = planned - std::ssize(list);
  std::mutex progress_mutex;
  Index own_done = 0;
  const auto show_progress = [&](Index more) {
    const std::scoped_lock lock(progress_mutex);
    own_done += more;
    // The other ranks are assumed to progress at the same rate.
    const Index done = done_before + own_done * std::ssize(list) / std::ssize(own);
    observer.progress({static_cast<double>(done), done_before, planned, nullptr, "run"});
  };
  const auto is_stopped = [&] { return observer.stop != nullptr && *observer.stop; };
  std::vector<RunResult> results(list.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    const DeviceScope scope(device);
    for (std::size_t i = next++; i < own.size() && !is_stopped(); i = next++) {
      results[own[i]] = result_of(list[own[i]], data, registry, observer);
      if (!is_stopped()) show_progress(1);
    }
  };
  if (!own.empty()) show_progress(0);
  {
    std::vector<std::jthread> team(workers);
    for (std::jthread& worker : team) worker = std::jthread([&] { with_threads(threads, work); });
  }
  if (is_stopped()) throw Interrupted();
  if (ranks != nullptr) gather_results(*ranks, own, results);
  return results;
}

Archive Jobs::save() const {
  Archive archive;
  std::vector<std::string> fields;
  for (const Job& job : list)
    fields.insert(fields.end(), {absolute(job.folder), job.experiment, std::to_string(job.seed)});
  archive.put_texts("jobs", fields);
  archive.put_text("plan_file", absolute(plan_file));
  archive.put_number("planned", static_cast<double>(planned));
  archive.put_number("at_once", static_cast<double>(at_once));
  return archive;
}

Jobs Jobs::load(const Archive& archive) {
  Jobs jobs{{}, archive.text("plan_file"), archive.integer("planned"), archive.integer("at_once")};
  const std::vector<std::string> fields = archive.texts("jobs");
  for (std::size_t i = 0; i < fields.size(); i += 3)
    jobs.list.push_back({fields[i], fields[i + 1], std::stoll(fields[i + 2])});
  return jobs;
}

}  // namespace horo
