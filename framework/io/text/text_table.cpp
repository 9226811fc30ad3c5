#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include <horo/framework/io/text/text_table.hpp>

namespace horo {

std::string aligned(const TextRows& rows, const std::string& indent) {
  const auto characters = [](const std::string& cell) {
    return std::ssize(cell) - std::ranges::count_if(cell, continues_character);
  };
  std::vector<std::ptrdiff_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], characters(row[j]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line = indent;
    for (std::size_t j = 0; j < row.size(); ++j)
      line.append(row[j]).append(widths[j] - characters(row[j]) + 2, ' ');
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string markdown_table(const TextRows& rows) {
  std::string text;
  for (const auto& row : rows) {
    for (const std::string& cell : row) {
      text += "| ";
      for (const char character : cell)
        text += character == '|' ? "\\|" : std::string(1, character == '\n' ? ' ' : character);
      text += ' ';
    }
    text += "|\n";
    if (&row != &rows.front()) continue;
    for (std::size_t j = 0; j < row.size(); ++j) text += "|---";
    text += "|\n";
  }
  return text;
}

std::string duration_text(double seconds) {
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  const auto whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string score_text(double score) { return fmt::format("{:.4f}", score); }

std::string markdown_text(const std::string& text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto is_letter = [&](std::size_t position) {
      return position < text.size() && std::isalnum(static_cast<unsigned char>(text[position])) != 0;
    };
    const bool is_inside_word = text[i] == '_' && is_letter(i - 1) && is_letter(i + 1);
    if (std::string_view("\\`*_[]<>&~$").find(text[i]) != std::string_view::npos && !is_inside_word)
      result += '\\';
    result += text[i] == '\n' ? ' ' : text[i];
  }
  return result;
}

std::string spreadsheet_text(const std::string& text) {
  const bool looks_like_formula = text.find_first_of("=+-@\t\r") == 0 && !parse_number(text);
  return looks_like_formula ? "'" + text : text;
}

std::string wrapped(std::string text) {
  constexpr std::size_t longest_line = 100;
  for (std::size_t start = 0; text.size() - start > longest_line;) {
    const std::size_t space = text.rfind(' ', start + longest_line);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text + '\n';
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("_-./").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char byte : text) word += byte == '\'' ? "'\\''" : std::string(1, byte);
  return word + "'";
}

}  // namespace horo
