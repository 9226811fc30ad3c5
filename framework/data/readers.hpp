#pragma once

#include <horo/framework/formats/graph_file.hpp>
#include <horo/framework/formats/matrix_file.hpp>

// The one list of the formats that Horo reads, through which every command opens a data file.

namespace horo {

enum class Contents : std::uint8_t { table, hierarchy, network };

/// The options `format` and `array`, and for a table `transpose`.
std::vector<Option> format_options(Contents contents);

/// A table as its file holds it: a matrix, or else delimited text.
struct TableContents {
  /// The file itself, where a folder was named.
  Path path;
  std::string format;
  std::optional<MatrixFile> matrix = std::nullopt;
  std::string text = {};
  std::vector<std::string> warnings = {};
};

TableContents read_table_contents(const Path& path, const FileFormat& format);
GraphFile read_graph_file(const Path& path, const GraphRequest& request);
/// The same for plain text that `path` only names.
GraphFile read_graph_text(const Path& path, std::string text, GraphRequest request);

/// What a file most likely holds, for a command that is not told.
Contents likely_contents(const Path& path, const GraphRequest& as_hierarchy, const GraphRequest& as_network);

/// The file that `path` stands for, and those beside it that its reader opens too.
std::vector<Path> files_read_for(const Path& path);

}  // namespace horo
