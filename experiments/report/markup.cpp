#include <yaml-cpp/binary.h>

#include <horo/experiments/report/markup.hpp>

namespace horo {

Markup Markup::escaped(std::string_view text) {
  Markup result;
  for (const char byte : text) {
    if (std::string_view("<>&\"'").find(byte) != std::string_view::npos) {
      result.html_ += fmt::format("&#{};", static_cast<int>(byte));
    } else if (static_cast<unsigned char>(byte) < ' ' && byte != '\n' && byte != '\t') {
      // XML allows no control codes, so their Unicode symbols are written instead.
      result.html_ += fmt::format("&#{};", 0x2400 + byte);
    } else {
      result.html_ += byte;
    }
  }
  return result;
}

Markup svg_image(double width, double height, const std::string& title, const Markup& body) {
  return markup(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(role="img" aria-label="{2}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">)"
      R"(<rect width="100%" height="100%" fill="#fff"/>{3}</svg>)"
      "\n",
      width, height, title, body);
}

double text_width(std::string_view text) {
  double width = 0;
  for (const char byte : text) {
    const bool is_wide = (byte >= 'A' && byte <= 'Z') || byte == 'm' || byte == 'w' || byte == '@';
    const bool is_narrow = std::string_view("ijlftr.,:; ").find(byte) != std::string_view::npos;
    const bool is_part_of_character = static_cast<unsigned char>(byte) >= 0x80;
    width += is_wide ? 10 : is_narrow || is_part_of_character ? 4.2 : 7;
  }
  return width;
}

std::string base64(std::span<const std::byte> bytes) {
  return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::string data_url(std::string_view media_type, std::string_view bytes) {
  return fmt::format("data:{};base64,{}", media_type, base64(std::as_bytes(std::span(bytes))));
}

}  // namespace horo
