#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace horo {

using Path = std::filesystem::path;

/// The most that an input file may hold, after decompression.
inline constexpr std::size_t largest_file = std::size_t{4} << 30U;

/// The most bytes in a line or a row of text: about a million columns.
inline constexpr std::size_t longest_row = std::size_t{16} << 20U;

/// The bytes of a file, decompressed if they are gzip, bzip2, xz or zstd.
std::string read_file(const Path& path, std::size_t most_bytes = largest_file);

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// `bytes` without a byte-order mark. Throws, naming the line, unless they are UTF-8.
std::string as_text(std::string bytes, const Path& path);
/// The check alone, for bytes that start on this line of the file.
void require_text(std::string_view bytes, const Path& path, std::ptrdiff_t first_line = 1);

/// The suffix of a file while it is being written. A killed process may leave one behind.
inline constexpr std::string_view partial_extension = ".partial";

/// Replaces a file atomically, so that a crash or a full disk leaves the old one intact.
void write_file(const Path& path, const std::function<void(std::ostream&)>& write);
void write_file(const Path& path, std::string_view contents);

}  // namespace horo
