#include <algorithm>
#include <charconv>
#include <ranges>

#include <fmt/ranges.h>

#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

Index edit_distance(std::string_view from, std::string_view to) {
  std::vector<Index> row = indices(std::ssize(to) + 1);
  for (const char letter : from) {
    Index diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const Index replace = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    if (const std::string_view part = trim(text.substr(start, end - start)); !part.empty())
      parts.push_back(part);
  }
  return parts;
}

std::vector<std::string_view> split_on(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator))
    parts.push_back(trim({part.begin(), part.end()}));
  std::erase(parts, "");
  return parts;
}

std::optional<double> parse_number(std::string_view text) { return parse_whole_text<double>(text); }
std::optional<Index> parse_integer(std::string_view text) { return parse_whole_text<Index>(text); }

std::optional<std::vector<std::string_view>> match_name(std::string_view pattern, std::string_view name) {
  const std::string_view literal = pattern.substr(0, pattern.find('*'));
  if (!name.starts_with(literal)) return std::nullopt;
  name.remove_prefix(literal.size());
  if (literal == pattern)
    return name.empty() || name.front() == '.' ? std::optional(std::vector{name}) : std::nullopt;
  for (std::size_t length = 0; length <= name.size(); ++length) {
    auto parts = match_name(pattern.substr(literal.size() + 1), name.substr(length));
    if (!parts) continue;
    parts->insert(parts->begin(), name.substr(0, length));
    return parts;
  }
  return std::nullopt;
}

std::string counted(Index count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (plural.empty()) return fmt::format("{} {}s", fmt::group_digits(count), noun);
  return fmt::format("{} {}", fmt::group_digits(count), plural);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  if (text.size() <= longest) return fmt::format("'{}'", text);
  return fmt::format("'{:.{}}...'", text, longest);
}

std::string listed(const std::vector<std::string>& names, Index most, std::string_view separator) {
  if (std::ssize(names) <= most) return fmt::format("{}", fmt::join(names, separator));
  return fmt::format("{1}{0}...{0}{2}", separator,
                     fmt::join(names.begin(), names.begin() + most - 1, separator), names.back());
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  // Longer text is not a typing mistake, and the edit distance takes quadratic time.
  constexpr std::size_t longest_typed = 200;
  if (typed.size() > longest_typed) return "";
  const std::string wanted = lowercase(typed);
  const Index limit = std::max<Index>(2, std::ssize(wanted) / 3);
  Index nearest_distance = limit + 1;
  std::string nearest;
  for (const std::string& name : known) {
    const std::string candidate = lowercase(name);
    const bool shares_start = std::min(wanted.size(), candidate.size()) >= 3 &&
                              (candidate.starts_with(wanted) || wanted.starts_with(candidate));
    Index distance = shares_start ? limit : limit + 1;
    if (std::abs(std::ssize(wanted) - std::ssize(candidate)) <= limit) {
      distance = std::min(distance, edit_distance(wanted, candidate));
    }
    if (distance < nearest_distance && distance < std::ssize(wanted)) {
      nearest_distance = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : fmt::format(" Did you mean '{}'?", nearest);
}

}  // namespace horo
