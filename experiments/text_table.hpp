#pragma once

#include <string>
#include <vector>

namespace horo {

using TextRows = std::vector<std::vector<std::string>>;

/// In columns that line up, with `indent` before each row.
std::string aligned(const TextRows& rows, const std::string& indent = "");

/// As a Markdown table whose header is the first row. Cells are Markdown already, but for '|' and line
/// breaks.
std::string markdown_table(const TextRows& rows);

}  // namespace horo
