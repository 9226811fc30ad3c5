#include <algorithm>
#include <cmath>
#include <memory>
#include <unordered_map>

#include <utf8proc.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/normalised_name.hpp>

namespace horo {

std::string normalised_name(const std::string& name) {
  std::string normal = lowercase(name);
  if (std::ranges::any_of(name, continues_character)) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
    if (folded) normal = reinterpret_cast<const char*>(folded.get());
  }
  std::erase(normal, ' ');
  if (!normal.empty() && normal.find_first_not_of("0123456789") == std::string::npos)
    normal.erase(0, std::min(normal.find_first_not_of('0'), normal.size() - 1));
  return normal;
}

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
                   file.string(), listed(names),
                   given.find(',') != std::string::npos ? " Several columns go in brackets: [a, b]."
                                                        : suggestion(given, names));
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, lowercase(text)) > 0;
}

bool is_index_heading(std::string_view heading) {
  return is_one_of(heading, {"", "#", "index", "unnamed: 0"});
}

bool is_name_heading(std::string_view heading) {
  return is_index_heading(heading) || is_one_of(heading, {"id", "name", "node", "node_id", "node id"});
}

bool is_label_heading(std::string_view heading) {
  return is_one_of(heading, {"label", "labels", "class", "target"});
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
    log.warn(
        fmt::format("these differ only in letter case, spaces, leading zeros or the encoding of accents, and "
                    "are different {}: {}",
                    things, listed(pairs, 4, "; ")));
}

}  // namespace horo
