#pragma once

#include <limits>

#include <horo/framework/formats/delimited/readers.hpp>

// The layouts whose lines differ in length, and so are no table.

namespace horo {

struct Line {
  Index number;
  std::string_view text;
};

/// The first `most` lines that are neither blank nor comments, trimmed.
std::vector<Line> data_lines(std::string_view text, const TextFormat& format,
                             std::size_t most = std::numeric_limits<std::size_t>::max());
/// Without the quotes around it.
std::string_view unquoted(std::string_view cell);

/// The names on each line of an adjacency list.
std::vector<std::vector<std::string_view>> split_adjacency_lines(const std::vector<Line>& lines,
                                                                 const TextFormat& format);
/// Whether most lines hold a path with this separator, and only one.
bool holds_paths(const Path& path, const std::string& text, const TextFormat& format,
                 std::string_view separator);

}  // namespace horo
