#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

std::string normalised_name(std::string_view name) {
  std::string normal = lowercase(name);
  constexpr std::string_view zero_width_space = "\xE2\x80\x8B";
  for (const std::string_view space : {no_break_space, zero_width_space}) {
    for (std::size_t at = normal.find(space); at != std::string::npos; at = normal.find(space, at))
      normal.replace(at, space.size(), space.size(), ' ');
  }
  std::erase(normal, ' ');
  return normal;
}

}  // namespace

std::optional<Index> find_column(const std::vector<std::string>& names, const Path& file,
                                 std::string_view name) {
  const auto same_letters = [](char a, char b) {
    return a == b || ((a ^ b) == ('a' ^ 'A') && (a | b) >= 'a' && (a | b) <= 'z');
  };
  std::vector<Index> exact;
  std::vector<Index> in_any_case;
  for (Index column = 0; column < std::ssize(names); ++column) {
    if (!std::ranges::equal(names[column], name, same_letters)) continue;
    (names[column] == name ? exact : in_any_case).push_back(column);
  }
  const std::vector<Index>& found = exact.empty() ? in_any_case : exact;
  if (found.size() > 1) {
    throw InputError("{}: columns {} and {} are both named {}, expected one", file.string(), found[0] + 1,
                     found[1] + 1, excerpt(name));
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

Index resolve_column(const std::vector<std::string>& names, Index width, const Path& file,
                     const std::string& given, const std::string& where) {
  if (const auto named = find_column(names, file, given)) return *named;
  if (const Index number = parse_integer(given).value_or(0);
      number != 0 && number >= -width && number <= width) {
    return number > 0 ? number - 1 : width + number;
  }
  const std::string numbers = fmt::format("a column number from 1 to {} (-1 is the last)", width);
  if (names.empty()) {
    throw InputError("{}: received {}, expected {}, since {} has no header", where, excerpt(given), numbers,
                     file.string());
  }
  throw InputError("{}: received {}, expected {} or a column of {}: {}.{}", where, excerpt(given), numbers,
                   file.string(), listed(names), suggestion(given, names));
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, lowercase(text)) > 0;
}

bool is_index_heading(std::string_view heading) {
  return is_one_of(heading, {"", "#", "index", "unnamed: 0"});
}

std::string respelled_if_whole(const std::string& text) {
  const double value = text.find('.') == std::string::npos ? 0.5 : parse_number(text).value_or(0.5);
  return value == std::floor(value) ? fmt::format("{}", value) : text;
}

bool marks_missing_value(std::string_view cell) {
  return is_one_of(cell, {"", "na", "n/a", "#n/a", "nan", "null", "?"});
}

void warn_of_look_alikes(std::string_view things, const std::vector<std::string>& names, const Log& log) {
  std::unordered_map<std::string, const std::string*> by_normal_form;
  std::vector<std::string> pairs;
  for (const std::string& name : names) {
    if (const auto [other, is_new] = by_normal_form.emplace(normalised_name(name), &name); !is_new)
      pairs.push_back(excerpt(*other->second) + " and " + excerpt(name));
  }
  if (!pairs.empty())
    log.warn(fmt::format("these differ only in letter case or in spaces, and are different {}: {}", things,
                         listed(pairs, 4, "; ")));
}

}  // namespace horo
