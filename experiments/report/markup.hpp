#pragma once

#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/format.h>

namespace horo {

/// HTML or SVG that is safe to put in a page. Text becomes markup only through `markup`, which escapes it.
class Markup {
 public:
  Markup() = default;
  /// For text that is markup already, and holds nothing of the user's.
  static Markup trusted(std::string html) {
    Markup result;
    result.html_ = std::move(html);
    return result;
  }
  static Markup escaped(std::string_view text);

  Markup& operator+=(const Markup& more) {
    html_ += more.html_;
    return *this;
  }
  const std::string& html() const { return html_; }

 private:
  std::string html_;
};

/// Fills a pattern as fmt::format does, escaping every argument that is text.
template <class... Arguments>
Markup markup(const char* pattern, const Arguments&... arguments) {
  [[maybe_unused]] const auto safe = []<class T>(const T& argument) {
    if constexpr (std::is_arithmetic_v<T>) {
      return argument;
    } else if constexpr (std::is_same_v<T, Markup>) {
      return std::string_view(argument.html());
    } else {
      return Markup::escaped(argument).html();
    }
  };
  return Markup::trusted(fmt::format(fmt::runtime(pattern), safe(arguments)...));
}

/// A complete SVG image, which can stand alone or in a page.
Markup svg_image(double width, double height, const std::string& title, const Markup& body);

/// A little more than the width of `text` in an image, in pixels.
double text_width(std::string_view text);

std::string base64(std::span<const std::byte> bytes);
/// A URL that holds the bytes themselves.
std::string data_url(std::string_view media_type, std::string_view bytes);

}  // namespace horo
