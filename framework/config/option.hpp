#pragma once

#include <limits>
#include <string>
#include <vector>

#include <horo/framework/core/index.hpp>

namespace horo {

struct Option;

/// The values that an option takes. Make one with the functions in `horo::type`.
struct OptionType {
  enum class Kind : std::uint8_t { integer, number, flag, text, path, choice, component, section, grid };

  Kind kind = Kind::text;
  /// In words that follow "expected": "a whole number from 1".
  std::string description;
  bool is_list = false;

  double low = -std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::max();
  std::vector<std::string> choices;
  std::string component_kind;
  /// The keys of a section, or those that a component takes beside its own.
  std::vector<Option> options;
  /// For a component: the type of a map that names none. If empty, such a map is refused.
  std::string default_type = {};
  /// For a scalar: whether a list of them is taken too. A single one stays a scalar.
  bool allows_several = false;
};

/// One key: the declaration that drives checking, defaults, `horo describe` and the reference in the docs.
struct Option {
  /// As `fallback`: the key must be given.
  static constexpr const char* required = "(required)";
  /// As `fallback`: the key may be left out, and `Options::has` says whether it was given.
  static constexpr const char* unset = "";

  std::string name;
  OptionType type;
  /// The default, as YAML.
  std::string fallback;
  std::string help;
};

namespace type {

OptionType integer(Index low, Index high = std::numeric_limits<std::int32_t>::max());
/// Such a number, or the keyword `word`.
OptionType integer_or(std::string word, Index low);
/// Any finite number.
OptionType number();
OptionType positive();
/// Such a number, or the keyword `word`.
OptionType positive_or(std::string word);
OptionType non_negative();
/// From 0 up to, but not including, 1.
OptionType fraction();  // NOLINT(readability-redundant-declaration): compat/names.hpp declares it too
/// Such a fraction, or the keyword `word`.
OptionType fraction_or(std::string word);
OptionType flag();
OptionType text();
/// Relative to the file that it is written in.
OptionType path();
/// A path, or the keyword `word`.
OptionType path_or(std::string word);
OptionType choice(std::vector<std::string> choices);
/// Something from the registry: its name, or a map of `type` and its options.
OptionType component(std::string kind);
/// A map with these keys.
OptionType section(std::vector<Option> options);
/// A map from dotted keys to lists of values, which the caller must validate.
OptionType grid();
OptionType list(OptionType item);
/// One value, which `Options::text` gives, or a list, which `Options::texts` gives.
OptionType one_or_several(OptionType item);

}  // namespace type

/// The options of both, in order.
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

}  // namespace horo
