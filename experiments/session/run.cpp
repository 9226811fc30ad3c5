#include <chrono>

#include <horo/experiments/cli/worker.hpp>
#include <horo/experiments/report/run_page.hpp>
#include <horo/experiments/session/run.hpp>
#include <horo/experiments/session/saved_run.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Drives a training loop to its end, and keeps the run folder up to date on the way.
class RunWriter {
 public:
  // `earlier` is the result of the sittings before this one, for their seconds.
  RunWriter(BuiltModel& built, TrainingLoop& loop, const Registry& registry, RunFolder folder, Log log,
            Clock::time_point start, const RunResult& earlier)
      : built_(built),
        loop_(loop),
        folder_(std::move(folder)),
        log_(std::move(log)),
        start_(start),
        earlier_seconds_(earlier.total_seconds) {
    result_.model = built.experiment.section("model").text("type");
    result_.geometry = built.manifold->name();
    result_.threads = thread_count();
    if (loop.training().parallel()) result_.ranks = static_cast<int>(loop.training().parallel()->parts());
    result_.data_digest = built.dataset->digest;
    result_.split_digest = built.dataset->split_digest;
    result_.plugin_builds = registry.plugin_builds;
    result_.train_seconds = earlier.train_seconds;
  }

  FinishedRun run() {
    log_.note(fmt::format("training {} in {}, on {}", counted(built_.parameter_count(), "parameter"),
                          built_.manifold->description(), result_.workers()));
    write_file(folder_.config(), to_yaml(built_.experiment.config()));
    save_progress();
    folder_.clear_conclusions();
    try {
      train();
      conclude();
      result_.status = "completed";
    } catch (const Interrupted&) {
      result_.status = "interrupted";
    } catch (const std::exception& error) {
      result_.status = "failed";
      result_.error = error.what();
    }
    // The result comes last, so that a run which says that it is completed has all of its files.
    try {
      save_checkpoint();
      update_result();
      write_report();
      save_progress();
    } catch (const Error& error) {
      throw Error("{}. The last good checkpoint is kept, and `horo resume` goes on from it", error.what());
    }
    for (const std::string& warning : result_.health_warnings(built_.experiment.text("precision")))
      log_.warn(warning);
    return {folder_.path, result_};
  }

 private:
  void train() {
    const double interval = built_.experiment.section("train").number("checkpoint_seconds");
    for (auto saved_at = Clock::now(); !loop_.finished();) {
      const auto epoch_start = Clock::now();
      loop_.run_epoch();
      result_.train_seconds += seconds_since(epoch_start);
      if (seconds_since(saved_at) >= interval || loop_.finished()) {
        save_progress();
        saved_at = Clock::now();
      }
    }
    if (loop_.stopped_early()) {
      log_.note(fmt::format(
          "stopped after epoch {}, with no better validation score since epoch {} (train.patience)",
          loop_.training().epochs_done, loop_.best_epoch()));
    }
  }

  void conclude() {
    built_.load_state(loop_.checkpoint().under("model."));
    result_.metrics = built_.model->evaluate();
    result_.headline = headline_among(*built_.model, result_.metrics);
    const Embedding embedding = built_.model->embedding();
    if (const ManifoldPtr& manifold = embedding.values.manifold()) {
      result_.embeds_points = true;
      result_.embedding_c = manifold->c();
      result_.largest_radius = largest_magnitude(manifold->radius(embedding.values));
    }
    write_file(folder_.embedding(), [&](std::ostream& out) { write_embedding(out, embedding); });
    for (const auto& [name, text] : built_.model->tables()) write_file(folder_.path / name, text);
    // What is drawn only to be looked at, such as a law's far tail, says nothing about the run.
    Health& health = built_.manifold->health();
    const std::pair<Index, double> before{health.clamped_points, health.largest_radius};
    pictures_ = built_.model->pictures(embedding);
    std::tie(health.clamped_points, health.largest_radius) = before;
  }

  void save_progress() {
    save_checkpoint();
    update_result();
    write_file(folder_.result(), result_.to_json());
  }

  void save_checkpoint() {
    result_.epochs = std::ssize(loop_.history().epochs);
    if (saved_epochs_ != result_.epochs) {
      loop_.checkpoint().write(folder_.checkpoint());
      write_file(folder_.history(), loop_.history().to_csv());
      saved_epochs_ = result_.epochs;
    }
  }

  void update_result() {
    const Manifold& manifold = *built_.manifold;
    const Health& health = manifold.health();
    result_.parameters = built_.parameter_count();
    result_.c = manifold.c();
    result_.best_epoch = loop_.best_epoch();
    result_.lock_free = loop_.training().lock_free;
    result_.clamped_points = health.clamped_points;
    result_.c_hit_bound = health.curvature_hit_bound;
    result_.largest_radius = std::max(result_.largest_radius, health.largest_radius.load());
    if (result_.train_seconds > 0) {
      result_.examples_per_second =
          static_cast<double>(loop_.training().examples_done) / result_.train_seconds;
    }
    result_.total_seconds = earlier_seconds_ + seconds_since(start_);
  }

  void write_report() const {
    const Page page =
        run_page(folder_name(folder_.path), built_.experiment, result_, loop_.history(), pictures_);
    page.save_plots(folder_.plots());
    write_file(folder_.report(), page.html());
  }

  BuiltModel& built_;
  TrainingLoop& loop_;
  RunFolder folder_;
  Log log_;
  Clock::time_point start_;
  double earlier_seconds_;
  Index saved_epochs_ = -1;
  RunResult result_;
  std::vector<Picture> pictures_;
};

}  // namespace

FinishedRun run_experiment(const Options& experiment, const Destination& destination,
                           const Registry& registry, const Observer& observer) {
  const auto start = Clock::now();
  const bool must_be_unused = !destination.folder.empty() && !destination.force;
  if (must_be_unused) require_unused(destination.folder);
  BuiltModel built(experiment, registry, observer.log);
  order_training(built, registry, observer);
  built.prepare();
  TrainingLoop loop(built, registry, observer);
  start_followers(loop, observer);

  const RunFolder folder{destination.folder.empty() ? make_numbered_folder(destination.name)
                                                    : destination.folder};
  const FolderLock lock(folder.path);
  if (must_be_unused)
    require_unused(folder.path);  // another process may have come and gone while the data was read
  folder.clear();
  return RunWriter(built, loop, registry, folder, observer.log, start, {}).run();
}

FinishedRun resume_run(const Path& folder, const std::vector<std::string>& overrides,
                       const Registry& registry, const Observer& observer) {
  const auto start = Clock::now();
  // The lock comes first, so that the checkpoint is not one that another process has since gone past.
  std::optional<FolderLock> lock;
  if (is_directory(folder)) lock.emplace(folder);
  if (const RunFolder begun{folder}; begun.has_only_settings()) {
    observer.log.note("there is no checkpoint yet, so training starts afresh");
    BuiltModel built(load_experiment(begun.config().string(), overrides, registry), registry, observer.log);
    order_training(built, registry, observer);
    built.prepare();
    TrainingLoop loop(built, registry, observer);
    start_followers(loop, observer);
    return RunWriter(built, loop, registry, begun, observer.log, start, {}).run();
  }
  const SavedRun saved(folder, registry, observer.log);
  BuiltModel built = saved.model_with_data(overrides);
  order_training(built, registry, observer);
  TrainingLoop loop(built, registry, observer);
  loop.restore(saved.checkpoint());

  const Index done = loop.training().epochs_done;
  const Options train = built.experiment.section("train");
  if (train.integer("epochs") < done) {
    throw InputError("{}: received {}, expected at least the {} that are done", train.where("epochs"),
                     train.integer("epochs"), done);
  }
  start_followers(loop, observer);
  observer.log.note(loop.finished()
                        ? "no training is left; a larger train.epochs or train.patience would add some"
                        : fmt::format("continuing after epoch {}", done));
  const Path& earlier = saved.folder().result();
  return RunWriter(built, loop, registry, saved.folder(), observer.log, start,
                   exists(earlier) ? RunResult::read(earlier) : RunResult{})
      .run();
}

}  // namespace horo
