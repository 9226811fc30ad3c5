#pragma once

#include <functional>
#include <optional>
#include <span>

#include <horo/framework/core/index.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

/// The bytes of a file or a pipe, decompressed if they are gzip, bzip2, xz or zstd. A view that it gives is
/// valid until the next call.
class InputStream {
 public:
  /// Fills the start of a block, and returns how many bytes that took; 0 at the end.
  using Source = std::function<std::size_t(std::span<char>)>;

  explicit InputStream(const Path& path);
  /// Bytes from elsewhere. `name` stands for them in messages.
  InputStream(Path name, Source source) : path_(std::move(name)), source_(std::move(source)) {}

  const Path& path() const { return path_; }
  /// Whether another library can open the path and find these very bytes.
  bool is_plain_file() const { return is_plain_file_; }

  /// The next `count` bytes, or fewer at the end. `peek` leaves them to be read again.
  std::string_view peek(std::size_t count);
  std::string_view take(std::size_t count);
  /// Everything that is left. Throws if that is more than `most_bytes`, or than the memory.
  std::string rest(std::size_t most_bytes = largest_file);
  /// The same, as `as_text` gives it.
  std::string text() { return as_text(rest(), path_); }

  /// The next line of UTF-8 text, without its end. Throws once the lines add up to more than `most_bytes`.
  std::optional<std::string_view> next_line(std::size_t most_bytes = largest_file);
  /// "file:line", of the line that was given last.
  std::string where() const;

 private:
  void require_within(std::size_t size, std::size_t most_bytes) const;

  Path path_;
  Source source_;
  bool is_plain_file_ = false;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t taken_ = 0;
  Index line_ = 0;
};

/// The file, or else the same with the ending of a compression; nothing if there is neither.
std::optional<Path> find_compressed(const Path& file);
/// The ending of a file's name in lower case, such as ".csv", under that of any compression.
std::string plain_extension(const Path& file);

/// Calls `visit` with the name and the contents of each file in a zip archive.
void for_each_zip_member(InputStream& zip,
                         const std::function<void(const std::string&, InputStream&)>& visit);

}  // namespace horo
