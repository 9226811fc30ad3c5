#pragma once

#include <vector>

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

  /// `conclusions` are the files that more training would make stale; `files` are all of the run's files.
  std::vector<Path> conclusions() const {
    return {embedding(), report(), path / "components.tsv", path / "uncertainty.tsv",
            path / "predictions.tsv"};
  }
  std::vector<Path> files() const;

  /// Whether the run was stopped before its first checkpoint, and so has only its settings.
  bool has_only_settings() const { return exists(config()) && !exists(checkpoint()) && !exists(result()); }

  /// Removes the files above, and nothing else that the user has put there.
  void clear() const;
  void clear_conclusions() const;
};

/// False if `folder` is missing, or holds only the partial files of a killed process.
bool is_in_use(const Path& folder);
void require_unused(const Path& folder);

/// Makes a folder under runs/ that no other process has made, such as runs/classifier-3.
Path make_numbered_folder(const std::string& name);

/// Makes a folder if it is missing, and keeps other processes from writing there while this object lives.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_ = -1;
};

/// The last part of its path, however that is written.
std::string folder_name(const Path& folder);

/// Removes the SVG files in a folder.
void remove_plots(const Path& folder);

}  // namespace horo
