#include <algorithm>
#include <fstream>
#include <memory>
#include <utility>

#include <fcntl.h>
#include <unistd.h>
#include <utf8.h>
#include <zlib.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/memory.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

// Returns the number of bytes read into `block`; 0 at the end.
std::size_t read_block(gzFile file, std::string& block) {
  const int count = gzread(file, block.data(), static_cast<unsigned>(block.size()));
  // Checked after every read, because zlib 1.3.2 clears a truncation error at the next one.
  int status = Z_OK;
  const char* problem = gzerror(file, &status);
  if (status != Z_OK) throw InputError("cannot read {}; the file is damaged or cut off", problem);
  return static_cast<std::size_t>(std::max(count, 0));
}

bool flush_to_disk(const Path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool flushed = ::fsync(descriptor) == 0;
  ::close(descriptor);
  return flushed;
}

void write_in_place(const Path& file, const Path& name, const std::function<void(std::ostream&)>& write) {
  std::ofstream out(file, std::ios::binary);
  if (!out && errno != ENOSPC && errno != EDQUOT)
    throw InputError("cannot write {}: {}", name.string(), last_system_error());
  if (!out) throw Error("cannot write {}: {}", name.string(), last_system_error());
  write(out);
  out.close();
  if (!out) throw Error("cannot write {}: {}", name.string(), last_system_error());
}

}  // namespace

std::string read_file(const Path& path, std::size_t most_bytes) {
  constexpr std::size_t measured_above = std::size_t{256} << 20U;
  if (std::filesystem::is_directory(path)) throw InputError("{} is a folder, expected a file", path.string());
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError("cannot open {}: {}", path.string(), last_system_error());
  const auto require_within_limits = [&](std::size_t size) {
    if (size > most_bytes)
      throw InputError("{} holds more than {} bytes, which is the limit", path.string(),
                       fmt::group_digits(most_bytes));
    if (size > memory_limit())
      throw InputError("{} holds more than the {} of memory that there is", path.string(),
                       bytes_text(static_cast<double>(memory_limit())));
  };
  std::string bytes;
  std::string block(std::size_t{1} << 18U, '\0');
  bool may_measure = is_regular_file(path);
  if (may_measure) {
    require_within_limits(file_size(path));
    bytes.reserve(file_size(path));
  }
  while (const std::size_t count = read_block(file.get(), block)) {
    require_within_limits(bytes.size() + count);
    bytes.append(block, 0, count);
    if (bytes.size() < measured_above || gzdirect(file.get()) != 0 || !std::exchange(may_measure, false))
      continue;
    // A gzip file does not give its size. Counting the rest first rejects one that is too large before it can
    // exhaust the memory.
    std::size_t size = bytes.size();
    while (const std::size_t more = read_block(file.get(), block)) require_within_limits(size += more);
    bytes.reserve(size);
    gzseek(file.get(), static_cast<z_off_t>(bytes.size()), SEEK_SET);
  }
  return bytes;
}

std::string as_text(std::string bytes, const Path& path) {
  if (bytes.starts_with("PK\3\4")) {
    throw InputError(
        "{}: received a zip archive, such as an .xlsx or .npz file, expected UTF-8 text; save the table as "
        "'CSV UTF-8', or one array as .npy",
        path.string());
  }
  const auto bad = std::find(bytes.begin(), utf8::find_invalid(bytes.begin(), bytes.end()), '\0');
  if (bad != bytes.end()) {
    const auto line =
        1 + std::max(std::count(bytes.begin(), bad, '\n'), std::count(bytes.begin(), bad, '\r'));
    throw InputError(
        "{}:{}: received byte 0x{:02X}, expected UTF-8 text; save the file as UTF-8 (in a spreadsheet, 'CSV "
        "UTF-8')",
        path.string(), line, static_cast<unsigned char>(*bad));
  }
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  return bytes;
}

void write_file(const Path& path, const std::function<void(std::ostream&)>& write) {
  // A link, a pipe or a device such as /dev/stdout must be written through, not replaced.
  const auto status = std::filesystem::symlink_status(path);
  if (exists(status) && !is_regular_file(status)) return write_in_place(path, path, write);

  const Path partial = path.string() + std::string(partial_extension);
  try {
    write_in_place(partial, path, write);
    if (!flush_to_disk(partial)) throw Error("cannot write {}: {}", path.string(), last_system_error());
    std::filesystem::rename(partial, path);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw;
  }
}

void write_file(const Path& path, std::string_view contents) {
  write_file(path, [&](std::ostream& out) { out << contents; });
}

}  // namespace horo
