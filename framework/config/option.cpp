#include <cmath>

#include <fmt/ranges.h>

#include <horo/framework/config/option.hpp>

namespace horo {
namespace type {
namespace {

using Kind = OptionType::Kind;

OptionType described(Kind kind, std::string description) {
  OptionType result;
  result.kind = kind;
  result.description = std::move(description);
  return result;
}

OptionType within(OptionType result, double low, double high = std::numeric_limits<double>::max()) {
  result.low = low;
  result.high = high;
  return result;
}

}  // namespace

OptionType integer(Index low, Index high) {
  const bool open_ended = high >= std::numeric_limits<std::int32_t>::max();
  return within(described(Kind::integer, open_ended ? fmt::format("a whole number from {}", low)
                                                    : fmt::format("a whole number from {} to {}", low, high)),
                static_cast<double>(low), static_cast<double>(high));
}

OptionType number() { return described(Kind::number, "a number"); }
OptionType positive() {
  return within(described(Kind::number, "a number above 0"), std::numeric_limits<double>::min());
}
OptionType non_negative() { return within(described(Kind::number, "a number from 0"), 0); }
OptionType fraction() {
  return within(described(Kind::number, "a number from 0 and below 1"), 0, std::nextafter(1.0, 0.0));
}
OptionType flag() { return described(Kind::flag, "true or false"); }
OptionType text() { return described(Kind::text, "text"); }
OptionType path() { return described(Kind::path, "a path"); }

namespace {

OptionType or_keyword(OptionType type, std::string word) {
  type.description += ", or " + word;
  type.choices = {std::move(word)};
  return type;
}

}  // namespace

OptionType path_or(std::string word) { return or_keyword(path(), std::move(word)); }
OptionType integer_or(std::string word, Index low) { return or_keyword(integer(low), std::move(word)); }
OptionType positive_or(std::string word) { return or_keyword(positive(), std::move(word)); }
OptionType fraction_or(std::string word) { return or_keyword(fraction(), std::move(word)); }

OptionType one_or_several(OptionType item) {
  item.description += ", or a list";
  item.allows_several = true;
  return item;
}

OptionType choice(std::vector<std::string> choices) {
  OptionType result =
      described(Kind::choice,
                fmt::format("{} or {}", fmt::join(choices.begin(), choices.end() - 1, ", "), choices.back()));
  result.choices = std::move(choices);
  return result;
}

OptionType component(std::string kind) {
  OptionType result =
      described(Kind::component, fmt::format("a name from `horo list {}`, or a map with its type", kind));
  result.component_kind = std::move(kind);
  return result;
}

OptionType section(std::vector<Option> options) {
  OptionType result = described(Kind::section, "a map of settings");
  result.options = std::move(options);
  return result;
}

OptionType grid() { return described(Kind::grid, "a map from keys to lists of values"); }

OptionType list(OptionType item) {
  item.is_list = true;
  return item;
}

}  // namespace type

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace horo
