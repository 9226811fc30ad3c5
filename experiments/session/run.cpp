#include <horo/experiments/session/run.hpp>
#include <horo/experiments/session/run_writer.hpp>

namespace horo {
namespace {

// Trains a Session, and writes its folder as the epochs end.
class RecordedTraining {
 public:
  explicit RecordedTraining(Observer observer) : observer_(std::move(observer)) {}

  // The one to give the session.
  Observer observer() {
    Observer recording = observer_;
    recording.epoch_done = [this] {
      writer_->epoch_done();
      observer_.epoch_done();
    };
    return recording;
  }

  FinishedRun run(Session& prepared, const Path& folder, RunWriter::Existing existing) {
    writer_.emplace(prepared, RunFolder{folder}, existing);
    try {
      prepared.train();
    } catch (const std::exception&) {
      if (prepared.result().status != "failed") throw;
    }
    return {folder, writer_->finish()};
  }

 private:
  Observer observer_;
  std::optional<RunWriter> writer_;
};

}  // namespace

FinishedRun run_experiment(const Options& experiment, const Destination& destination,
                           const Registry& registry, const Observer& observer) {
  // Asked before the data is read, to fail early. The writer asks again, under its lock.
  const bool must_be_unused = !destination.folder.empty() && !destination.force;
  if (must_be_unused) require_unused(destination.folder);
  RecordedTraining training(observer);
  Session session(experiment, registry, training.observer());
  session.prepare_fit();
  return training.run(
      session, destination.folder.empty() ? make_numbered_folder(destination.name) : destination.folder,
      must_be_unused ? RunWriter::Existing::refuse : RunWriter::Existing::replace);
}

FinishedRun resume_run(const Path& folder, const std::vector<std::string>& overrides,
                       const Registry& registry, const Observer& observer) {
  // The lock comes first, so that the checkpoint is not one that another process has since gone past.
  std::optional<FolderLock> lock;
  if (is_directory(folder)) lock.emplace(folder, observer.log);
  const RunFolder run{folder};
  const bool starts_afresh = run.has_only_settings();
  if (starts_afresh) observer.log.note("there is no checkpoint yet, so training starts afresh");

  RecordedTraining training(observer);
  Session session = starts_afresh ? Session(run.config().string(), {}, registry, training.observer())
                                  : Session::load(folder, registry, training.observer());
  const Input changes = Input().with(overrides);
  starts_afresh ? session.prepare_fit(changes) : session.prepare_resume(changes);
  return training.run(session, folder, RunWriter::Existing::resume);
}

}  // namespace horo
