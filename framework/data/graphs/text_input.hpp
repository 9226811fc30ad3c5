#pragma once

#include <horo/framework/io/text/records.hpp>

namespace horo {

/// Delimited text for one of the readers of graphs.
struct TextInput {
  /// Names it in messages.
  Path path;
  std::string bytes;
  TextFormat format = {};

  static TextInput of_file(const Path& path, const TextFormat& format = {}) {
    return {path, read_file(path), format};
  }
  /// The file or the in-memory data at `key`. The latter is written as TSV, so that it is parsed like a file.
  static TextInput of_setting(const Options& data, std::string_view key, const TextFormat& format = {});
};

}  // namespace horo
