#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/lines.hpp>

namespace horo {

std::vector<Line> data_lines(std::string_view text, const TextFormat& format, std::size_t most) {
  std::vector<Line> lines;
  for (Index number = 1; !text.empty() && lines.size() < most; ++number) {
    const std::size_t length =
        std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; }) - text.begin();
    const std::string_view line = trim(text.substr(0, length));
    text.remove_prefix(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
    const bool is_comment = format.comments != false && (line.starts_with('#') || line.starts_with('%'));
    if (line.find_first_not_of(",;\t ") != std::string_view::npos && !is_comment)
      lines.push_back({number, line});
  }
  return lines;
}

std::string_view unquoted(std::string_view cell) {
  return cell.size() > 2 && cell.starts_with('"') && cell.ends_with('"') ? cell.substr(1, cell.size() - 2)
                                                                         : cell;
}

}  // namespace horo
