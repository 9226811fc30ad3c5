#include <algorithm>

#include <horo/experiments/text_table.hpp>

namespace horo {

std::string aligned(const TextRows& rows, const std::string& indent) {
  const auto characters = [](const std::string& cell) {
    return std::ranges::count_if(
        cell, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; });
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

}  // namespace horo
