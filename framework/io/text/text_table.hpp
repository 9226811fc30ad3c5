#pragma once

#include <string>
#include <vector>

#include <horo/framework/core/text.hpp>

namespace horo {

/// In columns that line up, with `indent` before each row.
std::string aligned(const TextRows& rows, const std::string& indent = "");

/// As a Markdown table whose header is the first row. Cells are Markdown already, but for '|' and line
/// breaks.
std::string markdown_table(const TextRows& rows);

/// "42 s", "3 min 5 s", "1 h 20 min".
std::string duration_text(double seconds);
std::string score_text(double score);

/// Users' text, written so that a shell, Markdown or a spreadsheet shows it and does not act on it.
std::string shell_word(const std::string& text);
std::string markdown_text(const std::string& text);
std::string spreadsheet_text(const std::string& text);

/// Broken into lines for a terminal, with a line end after the last.
std::string wrapped(std::string text);

}  // namespace horo
