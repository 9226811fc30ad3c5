#pragma once

#include <horo/framework/io/input_stream.hpp>

namespace horo {

/// What a file's format is recognised by: its name and its first 64 KiB.
struct FileStart {
  explicit FileStart(InputStream& in);

  Path path;
  std::string extension;
  std::string bytes;

  /// The bytes from the first that is neither white space nor a byte-order mark.
  std::string_view text() const;
  bool contains(std::string_view part) const { return bytes.find(part) != std::string::npos; }
  /// Whether one of the first lines, trimmed, starts so.
  bool has_line(std::string_view start) const;
};

/// Throws if the file is of a well-known format that Horo does not read, with a line that converts it.
void refuse_unread_format(const FileStart& file);

}  // namespace horo
