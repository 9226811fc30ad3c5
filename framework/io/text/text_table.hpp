#pragma once

#include <string>
#include <vector>

#include <horo/framework/core/text.hpp>

namespace horo {

/// In columns that line up, with `indent` before each row.
std::string aligned(const TextRows& rows, const std::string& indent = "");

/// As a Markdown table, with the first row as its header. Cells must be Markdown already; only '|' and line
/// breaks are replaced.
std::string markdown_table(const TextRows& rows);

/// "42 s", "3 min 5 s", "1 h 20 min".
std::string duration_text(double seconds);
std::string score_text(double score);

/// Escape a user's text, so that a shell, Markdown or a spreadsheet takes it literally.
std::string shell_word(const std::string& text);
std::string markdown_text(const std::string& text);
std::string spreadsheet_text(const std::string& text);

/// Broken into lines for a terminal, with a line end after the last.
std::string wrapped(std::string text);

}  // namespace horo
