#include <algorithm>
#include <fstream>

#include <fcntl.h>
#include <unistd.h>
#include <utf8.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/io/files.hpp>
#include <horo/framework/io/input_stream.hpp>

namespace horo {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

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

std::string read_file(const Path& path, std::size_t most_bytes) { return InputStream(path).rest(most_bytes); }

void require_text(std::string_view bytes, const Path& path, std::ptrdiff_t first_line) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte > 0 && byte < 0x80; })) return;
  const auto bad = std::find(bytes.begin(), utf8::find_invalid(bytes.begin(), bytes.end()), '\0');
  if (bad == bytes.end()) return;
  const auto line =
      first_line + std::max(std::count(bytes.begin(), bad, '\n'), std::count(bytes.begin(), bad, '\r'));
  throw InputError(
      "{}:{}: received byte 0x{:02X}, expected UTF-8 text; save the file as UTF-8 (in a spreadsheet, 'CSV "
      "UTF-8')",
      path.string(), line, static_cast<unsigned char>(*bad));
}

std::string as_text(std::string bytes, const Path& path) {
  if (bytes.starts_with("PK\3\4"))
    throw InputError(
        "{}: received a zip archive, such as an .xlsx or .npz file, expected UTF-8 text; save the table as "
        "'CSV UTF-8'",
        path.string());
  require_text(bytes, path);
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
