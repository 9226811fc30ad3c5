#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <horo/framework/core/index.hpp>

namespace horo {

/// The cells of a table, row by row.
using TextRows = std::vector<std::vector<std::string>>;

/// Whether a byte of UTF-8 is not the first of its character.
constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

inline constexpr std::string_view no_break_space = "\xC2\xA0";

/// With ASCII letters in lower case, whatever the locale.
std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
/// The parts of `text` between any of the `separators`, trimmed, and without those that are empty.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators = " \t");
/// The same for one separator of several characters.
std::vector<std::string_view> split_on(std::string_view text, std::string_view separator);

/// The number that the whole of `text` spells, in decimal; "nan" and "inf" count.
std::optional<double> parse_number(std::string_view text);
std::optional<Index> parse_integer(std::string_view text);

/// Matches a pattern, in which * stands for any text, with a dotted name or its first parts: `layers.1`
/// matches `layers.1.weight` but not `layers.10`. The result is what each * stood for, and then the rest of
/// the name.
std::optional<std::vector<std::string_view>> match_name(std::string_view pattern, std::string_view name);

/// "1 row", "12,000 rows".
std::string counted(Index count, std::string_view noun, std::string_view plural = "");

/// In single quotes, and cut short if it is too long for a message.
std::string excerpt(std::string_view text);

/// "a, b, c", with the middle of a long list left out.
std::string listed(const std::vector<std::string>& names, Index most = 24, std::string_view separator = ", ");

/// " Did you mean 'x'?" for the known name nearest to a mistyped one; empty if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace horo
