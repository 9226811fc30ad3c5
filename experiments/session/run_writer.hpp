#pragma once

#include <optional>

#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/framework/core/stopwatch.hpp>

namespace horo {

/// Keeps a run folder up to date with a prepared Session, which must outlive it.
class RunWriter {
 public:
  /// What to do about a run that is in the folder already. To resume one, the caller holds the folder's lock.
  enum class Existing : std::uint8_t { refuse, replace, resume };

  /// Takes the folder, and writes the settings and the first checkpoint.
  RunWriter(const Session& session, RunFolder folder, Existing existing);

  /// Writes a checkpoint if one is due.
  void epoch_done();
  /// Writes everything else. If the embedding, the tables or the pictures cannot be made, the run has failed.
  RunResult finish();

 private:
  void write_checkpoint();
  /// Returns the model's pictures.
  std::vector<Picture> write_conclusions();

  const Session::State& session_;
  RunFolder folder_;
  std::optional<FolderLock> lock_;
  /// Read once the folder is locked.
  std::optional<Manifest> manifest_;
  Stopwatch since_checkpoint_;
  Index saved_epochs_ = -1;
};

}  // namespace horo
