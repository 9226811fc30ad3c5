#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/memory.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/input_stream.hpp>

namespace horo {
namespace {

constexpr std::size_t stream_block = std::size_t{1} << 18U;
constexpr std::array<std::string_view, 4> compressed_endings{".gz", ".bz2", ".xz", ".zst"};

[[noreturn]] void refuse_damaged(const Path& path, const char* problem) {
  throw InputError("cannot read {}: {}; the file is damaged or cut off", path.string(),
                   problem == nullptr ? "it ends early" : problem);
}

// libarchive's reader, on top of another stream.
class Unpacker {
 public:
  Unpacker(InputStream& packed, std::initializer_list<int (*)(archive*)> abilities) : packed_(packed) {
    for (const auto enable : abilities) enable(reader_.get());
    checked(archive_read_open(reader_.get(), this, nullptr, next_block, nullptr));
  }

  // The name of the next member; nothing after the last.
  std::optional<std::string> next_member() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader_.get(), &entry);
    // A warning is of a name that the locale cannot spell.
    if (status != ARCHIVE_WARN && checked(status) == ARCHIVE_EOF) return std::nullopt;
    const char* name = archive_entry_pathname(entry);
    return name == nullptr ? "" : name;
  }

  std::size_t read(std::span<char> block) {
    return checked(archive_read_data(reader_.get(), block.data(), block.size()));
  }

 private:
  // An exception must not pass through C code.
  static la_ssize_t next_block(archive* /*reader*/, void* self, const void** block) {
    auto& unpacker = *static_cast<Unpacker*>(self);
    try {
      const std::string_view bytes = unpacker.packed_.take(stream_block);
      *block = bytes.data();
      return std::ssize(bytes);
    } catch (...) {
      unpacker.error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  la_ssize_t checked(la_ssize_t result) const {
    if (error_) std::rethrow_exception(error_);
    if (result < 0) refuse_damaged(packed_.path(), archive_error_string(reader_.get()));
    return result;
  }

  InputStream& packed_;
  std::exception_ptr error_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
};

bool is_for_libarchive(std::string_view start) {
  return start.starts_with("BZh") ||
         start.starts_with(
             "\xFD"
             "7zXZ") ||
         start.starts_with("\x28\xB5\x2F\xFD") ||
         (start.size() > 3 && start.substr(1).starts_with("\x2A\x4D\x18"));  // zstd's skippable frame
}

}  // namespace

// gzip goes through zlib, because libarchive does not check its checksum.
InputStream::InputStream(const Path& path) : path_(path) {
  if (is_directory(path)) throw InputError("{} is a folder, expected a file", path.string());
  gzFile opened = gzopen(path.c_str(), "rb");
  if (opened == nullptr)
    throw InputError("cannot open {}: {}", path.string(), std::generic_category().message(errno));
  const std::shared_ptr<gzFile_s> file(opened, gzclose);
  source_ = [file, path](std::span<char> block) {
    const int count = gzread(file.get(), block.data(), static_cast<unsigned>(block.size()));
    // Checked after every read, because zlib 1.3.2 clears a truncation error at the next one.
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK) refuse_damaged(path, status == Z_BUF_ERROR ? nullptr : zError(status));
    return static_cast<std::size_t>(std::max(count, 0));
  };
  if (!is_for_libarchive(peek(8))) {
    is_plain_file_ = is_regular_file(path) && gzdirect(file.get()) != 0;
    return;
  }
  const auto packed = std::make_shared<InputStream>(*this);
  const auto unpacker = std::make_shared<Unpacker>(
      *packed,
      std::initializer_list<int (*)(archive*)>{
          archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
          archive_read_support_format_raw, archive_read_support_format_empty});
  const bool is_empty = !unpacker->next_member();
  buffer_.clear();
  source_ = [packed, unpacker, is_empty](std::span<char> block) {
    return is_empty ? 0 : unpacker->read(block);
  };
}

std::string_view InputStream::peek(std::size_t count) {
  while (source_ && buffer_.size() - start_ < count) {
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t held = buffer_.size();
    buffer_.resize(held + stream_block);
    buffer_.resize(held + source_(std::span(buffer_).subspan(held)));
    if (buffer_.size() == held) source_ = nullptr;
  }
  return std::string_view(buffer_).substr(start_, count);
}

std::string_view InputStream::take(std::size_t count) {
  const std::string_view bytes = peek(count);
  start_ += bytes.size();
  taken_ += bytes.size();
  return bytes;
}

void InputStream::require_within(std::size_t size, std::size_t most_bytes) const {
  if (size > most_bytes)
    throw InputError("{} holds more than {} bytes, which is the limit", path_.string(),
                     fmt::group_digits(most_bytes));
}

std::string InputStream::rest(std::size_t most_bytes) {
  constexpr std::size_t measured_above = std::size_t{256} << 20U;
  const auto require_room = [&](std::size_t size) {
    require_within(size, most_bytes);
    if (size > memory_limit())
      throw InputError("{} holds more than the {} of memory that there is", path_.string(),
                       bytes_text(static_cast<double>(memory_limit())));
    return size;
  };
  std::string bytes;
  if (is_plain_file_) bytes.reserve(require_room(file_size(path_)));
  bool may_measure = !is_plain_file_ && is_regular_file(path_);
  for (std::string_view block; !(block = take(stream_block)).empty();) {
    require_room(bytes.size() + block.size());
    bytes += block;
    if (bytes.size() < measured_above || !std::exchange(may_measure, false)) continue;
    // A compressed file does not give its size. Counting first rejects one that is too large before it can
    // exhaust the memory.
    InputStream again(path_);
    while (!again.take(stream_block).empty()) require_room(again.taken_);
    bytes.reserve(again.taken_);
  }
  return bytes;
}

std::optional<std::string_view> InputStream::next_line(std::size_t most_bytes) {
  if (line_++ == 0) {
    if (is_plain_file_) require_within(file_size(path_), most_bytes);
    if (peek(byte_order_mark.size()) == byte_order_mark) take(byte_order_mark.size());
  }
  require_within(taken_, most_bytes);
  for (std::size_t window = 256; window <= longest_row; window *= 2) {
    const std::string_view ahead = peek(window + 1);
    if (ahead.empty()) return std::nullopt;
    const std::size_t length =
        std::ranges::find_if(ahead, [](char byte) { return byte == '\n' || byte == '\r'; }) - ahead.begin();
    if (length >= window) continue;
    const std::string_view line =
        take(std::min(ahead.size(), length + (ahead.substr(length).starts_with("\r\n") ? 2 : 1)))
            .substr(0, length);
    require_text(line, path_, line_);
    return line;
  }
  throw InputError("{}: received a line of more than {} bytes, which is the limit", where(),
                   fmt::group_digits(longest_row));
}

std::string InputStream::where() const { return fmt::format("{}:{}", path_.string(), line_); }

std::optional<Path> find_compressed(const Path& file) {
  if (exists(file)) return file;
  for (const std::string_view ending : compressed_endings) {
    if (Path packed = file.string() + std::string(ending); exists(packed)) return packed;
  }
  return std::nullopt;
}

std::string plain_extension(const Path& file) {
  const bool is_packed = std::ranges::count(compressed_endings, lowercase(file.extension().string())) > 0;
  return lowercase((is_packed ? file.stem() : file).extension().string());
}

void for_each_zip_member(InputStream& zip,
                         const std::function<void(const std::string&, InputStream&)>& visit) {
  Unpacker unpacker(zip, {archive_read_support_format_zip_streamable});
  while (const auto name = unpacker.next_member()) {
    require_text(*name, zip.path());
    InputStream member(fmt::format("{}: {}", zip.path().string(), *name),
                       [&](std::span<char> block) { return unpacker.read(block); });
    visit(*name, member);
  }
}

}  // namespace horo
