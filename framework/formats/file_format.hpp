#pragma once

#include <horo/framework/io/text/records.hpp>

namespace horo {

/// How a data file is read: its format, and the layout if it is text.
struct FileFormat : TextFormat {
  FileFormat(TextFormat layout = {}) : TextFormat(std::move(layout)) {}
  static FileFormat from(const Options& options, const std::string& section = "data");

  /// As data.format gives it.
  std::string name = "auto";
  /// Which array of a file that holds several; empty for the usual one.
  std::string array = {};
  /// Whether the file's columns are the samples.
  bool transposed = false;

  /// Whether the rules of release 0.1.0 apply, as they do to the runs that it stored.
  bool is_released() const;
  /// For the files that go with the main one, which need not have its format.
  FileFormat for_other_file() const;
};

}  // namespace horo
