#include <algorithm>

#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/file_start.hpp>

namespace horo {

FileStart::FileStart(InputStream& in)
    : path(in.path()), extension(plain_extension(path)), bytes(in.peek(std::size_t{1} << 16U)) {}

std::string_view FileStart::text() const {
  const std::size_t first =
      bytes.find_first_not_of(" \t\r\n", bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  return std::string_view(bytes).substr(std::min(first, bytes.size()));
}

bool FileStart::has_line(std::string_view start) const {
  return std::ranges::any_of(split_at(text(), "\r\n"),
                             [&](std::string_view line) { return line.starts_with(start); });
}

}  // namespace horo
