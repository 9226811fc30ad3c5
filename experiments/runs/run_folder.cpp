#include <algorithm>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/framework/core/error.hpp>

namespace horo {
namespace {

constexpr const char* lock_file_name = ".horo_lock";

bool make_folder(const Path& folder) {
  std::error_code error;
  const bool made = std::filesystem::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder {}: {}", folder.string(), error.message());
  return made;
}

}  // namespace

std::vector<Path> RunFolder::conclusions() const {
  std::vector<Path> all{embedding(), report()};
  const std::vector<Path> rewritten = state();
  for (const Path& file : Manifest(path).files()) {
    if (std::ranges::count(all, file) + std::ranges::count(rewritten, file) == 0) all.push_back(file);
  }
  return all;
}

std::vector<Path> RunFolder::files() const {
  std::vector<Path> all = state();
  std::ranges::copy(conclusions(), std::back_inserter(all));
  return all;
}

void RunFolder::clear() const {
  Manifest(path).remove_if([](const Path& /*file*/) { return true; });
}

void RunFolder::clear_conclusions() const {
  Manifest(path).remove_if(
      [rewritten = state()](const Path& file) { return std::ranges::count(rewritten, file) == 0; });
}

void remove_plots(const Path& folder) {
  Manifest(folder.parent_path()).remove_if([&](const Path& file) { return file.parent_path() == folder; });
}

std::string folder_name(const Path& folder) {
  return std::filesystem::weakly_canonical(folder).filename().string();
}

bool is_in_use(const Path& folder) {
  const auto is_left_over = [](const std::filesystem::directory_entry& entry) {
    return entry.path().extension() == partial_extension || entry.path().filename() == lock_file_name ||
           entry.path().filename() == Manifest::file_name;
  };
  return exists(folder) && (!is_directory(folder) ||
                            !std::all_of(std::filesystem::directory_iterator(folder), {}, is_left_over));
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

// A file that is open for writing, since NFS locks nothing else across machines.
FolderLock::FolderLock(const Path& folder, const Log& log) : file_(folder / lock_file_name) {
  make_folder(folder);
  const auto reason = [] { return std::generic_category().message(errno); };
  for (;; ::close(descriptor_)) {
    descriptor_ = ::open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw InputError("cannot write in {}: {}", folder.string(), reason());
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) break;
    // The process before may have removed the file between those two calls.
    struct stat held{};
    struct stat named{};
    if (::fstat(descriptor_, &held) == 0 && ::stat(file_.c_str(), &named) == 0 && held.st_ino == named.st_ino)
      return;
  }
  if (errno == EWOULDBLOCK) {
    ::close(descriptor_);
    throw InputError("{} is being written by another Horo process; wait for it, or choose another folder",
                     folder.string());
  }
  log.warn(fmt::format("cannot lock {}: {}; nothing keeps a second process from writing there",
                       folder.string(), reason()));
}

FolderLock::~FolderLock() {
  ::unlink(file_.c_str());
  ::close(descriptor_);
}

}  // namespace horo
