#include <horo/experiments/report/run_page.hpp>
#include <horo/experiments/session/run_writer.hpp>
#include <horo/experiments/session/session_state.hpp>
#include <horo/experiments/session/split_file.hpp>
#include <horo/experiments/settings/experiment.hpp>

namespace horo {

RunWriter::RunWriter(const Session& session, RunFolder folder, Existing existing)
    : session_(*session.state_), folder_(std::move(folder)) {
  const Log& log = session_.observer.log;
  if (existing != Existing::resume) lock_.emplace(folder_.path, log);
  if (existing == Existing::refuse) require_unused(folder_.path);
  require_inputs_kept(folder_.path, input_files(session_.built->experiment.config()));
  Manifest& manifest = manifest_.emplace(folder_.path, log);
  if (existing != Existing::resume) manifest.require_replaceable(folder_.files());
  // A trained session may have come from this folder, whose checkpoint is then kept until it is overwritten.
  if (existing != Existing::resume && session_.result.epochs == 0)
    manifest.remove_if([](const Path& /*file*/) { return true; });
  manifest.claim(folder_.state());
  write_file(folder_.config(), to_yaml(session_.built->experiment.config()));
  write_checkpoint();
  RunResult running = session_.result;
  running.status = "running";
  write_file(folder_.result(), running.to_json());
  manifest.remove_if([&](const Path& file) { return std::ranges::count(folder_.state(), file) == 0; });
}

void RunWriter::write_checkpoint() {
  if (saved_epochs_ == session_.result.epochs) return;
  session_.loop->checkpoint().write(folder_.checkpoint());
  write_file(folder_.history(), session_.loop->history().to_csv());
  saved_epochs_ = session_.result.epochs;
  since_checkpoint_ = {};
}

void RunWriter::epoch_done() {
  const double interval = session_.built->experiment.section("train").number("checkpoint_seconds");
  if (since_checkpoint_.seconds() < interval && !session_.loop->finished()) return;
  write_checkpoint();
  write_file(folder_.result(), session_.result.to_json());
}

std::vector<Picture> RunWriter::write_conclusions() {
  Model& model = *session_.built->model;
  const auto write = [&](const Path& file, const std::function<void(std::ostream&)>& contents) {
    manifest_->claim({file});
    write_file(file, contents);
  };
  write(folder_.embedding(), [&](std::ostream& out) { write_embedding(out, *session_.embedding); });
  if (const auto writer = split_writer(*session_.built->dataset, model)) write(folder_.split(), writer);
  if (std::vector<std::string> shown = model.display_names(); !shown.empty()) {
    write(folder_.display_names(), [&](std::ostream& out) {
      write_frame(out,
                  Frame{.row_names = session_.embedding->names}.add_texts("display_name", std::move(shown)));
    });
  }
  for (const auto& table : session_.frames)
    write(folder_.path / table.first, [&](std::ostream& out) { write_frame(out, table.second); });
  if (session_.frames.empty()) {
    for (const auto& table : model.tables())
      write(folder_.path / table.first, [&](std::ostream& out) { out << table.second; });
  }
  // Points that are drawn only for a picture, such as a distribution's far tail, say nothing about the run.
  Health& health = session_.built->manifold->health();
  const std::pair<Index, double> before{health.clamped_points, health.largest_radius};
  std::vector<Picture> pictures = model.pictures(*session_.embedding);
  std::tie(health.clamped_points, health.largest_radius) = before;
  return pictures;
}

RunResult RunWriter::finish() {
  // Pictures take many small ops.
  const DeviceScope on_cpu(Device::cpu);
  const Stopwatch watch;
  RunResult result = session_.result;
  std::vector<Picture> pictures;
  try {
    if (result.status == "completed") pictures = write_conclusions();
    if (result.status == "interrupted" && session_.embedding) {
      manifest_->claim({folder_.embedding()});
      write_file(folder_.embedding(), [&](std::ostream& out) { write_embedding(out, *session_.embedding); });
    }
  } catch (const std::exception& error) {
    result.status = "failed";
    result.error = error.what();
  }
  // The result comes last, so that a run which says that it is completed has all of its files.
  try {
    // A refit has added to the setup since the last epoch.
    if (session_.built->experiment.section("train").text("refit") != "never") saved_epochs_ = -1;
    write_checkpoint();
    result.total_seconds += watch.seconds();
    const Page page = run_page(folder_name(folder_.path), session_.built->experiment, result,
                               session_.loop->history(), pictures);
    page.save(folder_.report(), folder_.plots(), *manifest_);
    write_file(folder_.result(), result.to_json());
    manifest_->seal();
  } catch (const Error& error) {
    throw Error("{}. The last good checkpoint is kept, and `horo resume` goes on from it", error.what());
  }
  return result;
}

}  // namespace horo
