#pragma once

#include <map>
#include <vector>

#include <horo/framework/core/log.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

/// The files that Horo wrote in a folder, and their digests. It deletes or replaces no others.
class Manifest {
 public:
  static constexpr const char* file_name = "horo_files.json";

  /// Reads the folder's list. A run or a comparison of release 0.1.0 has none, and its files are known by
  /// name.
  explicit Manifest(Path folder, Log log = {});

  std::vector<Path> files() const;
  bool lists(const Path& file) const;
  /// Throws if one of these exists and is not Horo's.
  void require_replaceable(const std::vector<Path>& files) const;

  /// Lists files that are about to be written. One that is in the way and is not as Horo wrote it is renamed,
  /// with a warning.
  void claim(const std::vector<Path>& files);
  /// Deletes the listed files for which `is_wanted` holds, or renames them likewise.
  void remove_if(const std::function<bool(const Path&)>& is_wanted);
  /// Records the digests of the files that have been claimed.
  void seal();

  /// Whether a sealed file is missing, or differs from what was written.
  bool has_changed(const Path& file) const;
  void require_unchanged(const Path& file) const;
  /// Warns once of all such files but `except`.
  void warn_of_changes(const Path& except = {}) const;

 private:
  std::string name_of(const Path& file) const;
  void make_way(const Path& file) const;
  void save() const;

  Path folder_;
  Log log_;
  /// By the path within the folder; empty until it is sealed.
  std::map<std::string, std::string> digests_;
};

/// Throws if one of `inputs` is a file that Horo wrote in `folder`, or has the name of one that it would
/// write.
void require_inputs_kept(const Path& folder, const std::vector<Path>& inputs);

/// Copies the files that Horo wrote in one folder to another, in place of those that it wrote there.
void copy_folder(const Path& from, const Path& to, const Log& log);

}  // namespace horo
