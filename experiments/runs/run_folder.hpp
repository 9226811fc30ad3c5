#pragma once

#include <vector>

#include <horo/framework/core/log.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

/// Where a run keeps its files.
struct RunFolder {
  Path path;

  Path config() const { return path / "config.yaml"; }
  Path result() const { return path / "result.json"; }
  Path history() const { return path / "history.csv"; }
  Path checkpoint() const { return path / "checkpoint.safetensors"; }
  Path embedding() const { return path / "embedding.tsv"; }
  Path report() const { return path / "report.html"; }
  Path plots() const { return path / "plots"; }

  Path display_names() const { return path / "display_names.tsv"; }
  Path split() const { return path / "split.tsv"; }

  /// `state` is rewritten as training goes on, `conclusions` are the files that more training would make
  /// stale, and `files` are both.
  std::vector<Path> state() const { return {checkpoint(), result(), history(), config()}; }
  std::vector<Path> conclusions() const;
  std::vector<Path> files() const;

  /// Whether the run was stopped before its first checkpoint, and so has only its settings.
  bool has_only_settings() const { return exists(config()) && !exists(checkpoint()) && !exists(result()); }

  /// These remove only files that Horo wrote.
  void clear() const;
  void clear_conclusions() const;
};

/// False if `folder` is missing, or holds only what a killed process leaves.
bool is_in_use(const Path& folder);
void require_unused(const Path& folder);

/// Makes a folder under runs/ that no other process has made, such as runs/classifier-3.
Path make_numbered_folder(const std::string& name);

/// Makes a folder if it is missing, and keeps other processes from writing there while this object lives.
class FolderLock {
 public:
  /// Warns if the file system has no locks.
  explicit FolderLock(const Path& folder, const Log& log = {});
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  Path file_;
  int descriptor_ = -1;
};

/// The last part of its path, however that is written.
std::string folder_name(const Path& folder);

/// Removes the plots that Horo wrote in a folder.
void remove_plots(const Path& folder);

}  // namespace horo
