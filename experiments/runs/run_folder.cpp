#include <algorithm>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <horo/experiments/runs/run_folder.hpp>
#include <horo/framework/core/error.hpp>

namespace horo {
namespace {

bool make_folder(const Path& folder) {
  std::error_code error;
  const bool made = std::filesystem::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder {}: {}", folder.string(), error.message());
  return made;
}

}  // namespace

std::vector<Path> RunFolder::files() const {
  std::vector<Path> all = conclusions();
  all.insert(all.begin(), {checkpoint(), result(), history(), config()});
  return all;
}

void RunFolder::clear() const {
  for (const Path& file : files()) std::filesystem::remove(file);
  remove_plots(plots());
}

void RunFolder::clear_conclusions() const {
  for (const Path& file : conclusions()) std::filesystem::remove(file);
  remove_plots(plots());
}

void remove_plots(const Path& folder) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (entry.path().extension() == ".svg") std::filesystem::remove(entry.path());
  }
}

std::string folder_name(const Path& folder) {
  return std::filesystem::weakly_canonical(folder).filename().string();
}

bool is_in_use(const Path& folder) {
  const auto is_partial = [](const std::filesystem::directory_entry& entry) {
    return entry.path().extension() == partial_extension;
  };
  return exists(folder) &&
         (!is_directory(folder) || !std::all_of(std::filesystem::directory_iterator(folder), {}, is_partial));
}

void require_unused(const Path& folder) {
  if (is_in_use(folder)) {
    throw InputError("--out: {} is in use, expected a new or empty folder; --force replaces the run in it",
                     folder.string());
  }
}

Path make_numbered_folder(const std::string& name) {
  for (int number = 1;; ++number) {
    Path folder = Path("runs") / fmt::format("{}-{}", name, number);
    if (!exists(folder) && make_folder(folder)) return folder;
  }
}

FolderLock::FolderLock(const Path& folder) {
  make_folder(folder);
  descriptor_ = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Other failures mean a file system without locks, which is no reason to refuse the run.
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(descriptor_);
    throw InputError("{} is being written by another Horo process; wait for it, or choose another folder",
                     folder.string());
  }
}

FolderLock::~FolderLock() { ::close(descriptor_); }

}  // namespace horo
