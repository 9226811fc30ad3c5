#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <horo/framework/config/registry.hpp>
#include <horo/framework/config/released_keys.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

std::string joined(const std::string& key_path, std::string_view key) {
  return key_path.empty() ? std::string(key) : fmt::format("{}.{}", key_path, key);
}

std::string located(const Config& value, const std::string& key_path) {
  if (value.origin.source.empty() || key_path.empty()) return value.origin.source + key_path;
  return fmt::format("{}: {}", value.origin.text(), key_path);
}

[[noreturn]] void refuse_value(const Config& value, const std::string& key_path, std::string_view expected,
                               std::string_view advice = "") {
  const std::string received = value.kind == Config::Kind::null     ? "nothing"
                               : value.kind == Config::Kind::scalar ? excerpt(value.text)
                                                                    : excerpt(to_inline_yaml(value));
  throw InputError("{}: received {}, expected {}.{}", located(value, key_path), received, expected, advice);
}

std::optional<std::string> as_whole_number(const std::string& text, const OptionType& type) {
  constexpr double largest_exact = 0x1p53;
  const double value = parse_number(text).value_or(0.5);
  if (value != std::floor(value) || value < type.low || value > type.high) return std::nullopt;
  if (const auto exact = parse_integer(text)) return std::to_string(*exact);
  return std::abs(value) < largest_exact ? std::optional(fmt::format("{:.0f}", value)) : std::nullopt;
}

std::string as_absolute_path(const std::string& text, const Origin& origin) {
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  // The shell leaves the tilde of data.path=~/file alone.
  if (text.starts_with("~/") && home != nullptr) return home + text.substr(1);
  return std::filesystem::absolute(origin.directory / text).lexically_normal().string();
}

// The scalar in its canonical spelling; nothing if it is not of this type.
std::optional<std::string> normalised(const Config& value, const OptionType& type) {
  const std::string word = lowercase(value.text);
  switch (type.kind) {
    case OptionType::Kind::integer:
      return std::ranges::count(type.choices, word) > 0 ? word : as_whole_number(value.text, type);
    case OptionType::Kind::number:
      if (std::ranges::count(type.choices, word) > 0) return lowercase(value.text);
      if (const auto number = parse_number(value.text);
          number && *number >= type.low && *number <= type.high) {
        return fmt::format("{}", *number);
      }
      return std::nullopt;
    case OptionType::Kind::flag:
      if (word == "true" || word == "yes" || word == "on") return "true";
      if (word == "false" || word == "no" || word == "off") return "false";
      return std::nullopt;
    case OptionType::Kind::choice:
      return std::ranges::count(type.choices, word) > 0 ? std::optional(word) : std::nullopt;
    case OptionType::Kind::path:
      if (std::ranges::count(type.choices, word) > 0) return lowercase(value.text);
      return word.empty() ? std::nullopt : std::optional(as_absolute_path(value.text, value.origin));
    default:
      return value.text;
  }
}

// Nested maps become dotted keys, a lone value a list of one, and null takes a key out.
void add_to_grid(Config& grid, const Config& value, const std::string& key, const std::string& key_path) {
  if (value.kind == Config::Kind::map) {
    for (std::size_t i = 0; i < value.keys.size(); ++i)
      add_to_grid(grid, value.items[i], joined(key, value.keys[i]), key_path);
  } else if (value.kind == Config::Kind::null) {
    grid.erase(key);
  } else {
    Config& list = grid.set(key, value);
    list.kind = Config::Kind::list;
    if (value.kind == Config::Kind::scalar) list.items = {value};
    if (list.items.empty()) refuse_value(value, joined(key_path, key), "a list of values");
  }
}

class OptionChecker {
 public:
  explicit OptionChecker(const Registry& registry) : registry_(registry) {}

  Config check(const Config& value, const OptionType& type, const std::string& key_path) const {
    if (type.allows_several && value.kind == Config::Kind::list && value.items.size() == 1)
      return check_item(value.items.front(), type, key_path);
    if (!type.is_list && !(type.allows_several && !value.items.empty() && value.kind == Config::Kind::list))
      return check_item(value, type, key_path);
    Config list;
    list.kind = Config::Kind::list;
    list.origin = value.origin;
    for (const Config& item : value.kind == Config::Kind::list ? value.items : std::vector{value}) {
      list.items.push_back(check_item(item, type, joined(key_path, std::to_string(list.items.size()))));
    }
    return list;
  }

 private:
  Config check_item(const Config& value, const OptionType& type, const std::string& key_path) const {
    if (type.kind == OptionType::Kind::component) return check_component(value, type, key_path);
    if (type.kind == OptionType::Kind::grid) {
      if (value.kind != Config::Kind::map) refuse_value(value, key_path, type.description);
      Config grid = Config::map(value.origin);
      add_to_grid(grid, value, "", key_path);
      return grid;
    }
    if (type.kind == OptionType::Kind::section) {
      const bool has_type_key = !type.options.empty() && type.options.front().name == "type";
      if (value.kind == Config::Kind::scalar && has_type_key)
        return check_map(Config::typed(value), type.options, key_path);
      if (value.kind == Config::Kind::map) return check_map(value, type.options, key_path);
    } else if (value.kind == Config::Kind::scalar) {
      if (type.kind == OptionType::Kind::path && value.text == memory_path) return value;
      if (const auto text = normalised(value, type)) return Config::scalar(*text, value.origin);
    }
    const bool too_large = type.kind == OptionType::Kind::integer &&
                           parse_number(value.text).value_or(0) > type.high &&
                           type.description.find(" to ") == std::string::npos;
    refuse_value(
        value, key_path, type.description,
        too_large ? fmt::format(" The most is {:.0f}.", type.high) : suggestion(value.text, type.choices));
  }

  Config check_component(const Config& value, const OptionType& type, const std::string& key_path) const {
    Config map = value.kind == Config::Kind::scalar ? Config::typed(value) : value;
    const std::vector<std::string> names = registry_.names(type.component_kind);
    if (map.kind == Config::Kind::map && !type.default_type.empty() &&
        (map.find("type") == nullptr || map.find("type")->kind == Config::Kind::null))
      map.set("type", Config::scalar(type.default_type));
    upgrade_released_keys(map, type.component_kind);
    Config* name = map.find("type");
    if (name == nullptr)
      refuse_value(value, key_path, fmt::format("a name, or a map with a type: {}", listed(names)));
    const Registry::Entry* entry = registry_.find(type.component_kind, lowercase(name->text));
    if (entry == nullptr) {
      refuse_value(*name, key_path, fmt::format("one of: {}", listed(names)), suggestion(name->text, names));
    }
    name->text = entry->name;
    Config checked = check_map(
        map,
        std::vector<Option>{{"type", type::text(), Option::required, ""}} + type.options + entry->options,
        key_path);
    checked.text = entry->name;  // so that Options::text gives a component's name
    return checked;
  }

  Config check_map(const Config& given, const std::vector<Option>& options,
                   const std::string& key_path) const {
    std::vector<std::string> known;
    known.reserve(options.size());
    for (const Option& option : options) known.push_back(option.name);
    for (std::size_t i = 0; i < given.keys.size(); ++i) {
      if (given.items[i].left_over || std::ranges::count(known, given.keys[i]) > 0) continue;
      throw InputError("{}: unknown key, expected one of: {}.{}",
                       located(given.items[i], joined(key_path, given.keys[i])), listed(known),
                       advice_on_key(given.keys[i], options, known));
    }
    Config checked = Config::map(given.origin);
    for (const Option& option : options) {
      checked.set(option.name, check_option(given, option, joined(key_path, option.name)));
    }
    return checked;
  }

  // Suggests the full path for a valid key in the wrong section, such as `epochs`;
  // otherwise the nearest name.
  std::string advice_on_key(const std::string& key, const std::vector<Option>& options,
                            const std::vector<std::string>& known) const {
    for (const Option& option : options) {
      std::vector<Option> inner = option.type.options;
      for (const Registry::Entry& entry : registry_.entries()) {
        if (entry.kind == option.type.component_kind && !option.type.is_list) inner = inner + entry.options;
      }
      if (std::ranges::count(inner, key, &Option::name) > 0)
        return fmt::format(" Did you mean '{}.{}'?", option.name, key);
    }
    return suggestion(key, known);
  }

  Config check_option(const Config& map, const Option& option, const std::string& key_path) const {
    const Config* value = map.find(option.name);
    if (value != nullptr && value->kind != Config::Kind::null) {
      try {
        return check(*value, option.type, key_path);
      } catch (const InputError&) {
        // A starter's `auto` was meant for its own type. Another type's option of that name may lack it.
        if (!value->left_over || !value->origin.shipped || value->text != "auto") throw;
      }
    }
    if (option.fallback == Option::required) {
      throw InputError("{}: not given, expected {}. {}", located(map, key_path), option.type.description,
                       option.help);
    }
    const Config fallback = parse_yaml(option.fallback, {});
    return fallback.kind == Config::Kind::null ? fallback : check(fallback, option.type, key_path);
  }

  const Registry& registry_;
};

}  // namespace

Options Options::check(const Config& given, const OptionType& type, const Registry& registry,
                       const std::string& key_path) {
  return {OptionChecker(registry).check(given, type, key_path), key_path};
}

bool Options::has(std::string_view key) const {
  const Config* found = config_.find(key);
  return found != nullptr && found->kind != Config::Kind::null;
}

const Config& Options::value(std::string_view key) const {
  if (!has(key)) throw InputError("{}: not given, and needed here", where(key));
  return *config_.find(key);
}

Index Options::integer(std::string_view key) const {
  if (const auto result = parse_integer(text(key))) return *result;
  refuse_value(value(key), joined(key_path_, key), "a whole number");
}

double Options::number(std::string_view key) const {
  if (const auto result = parse_number(text(key))) return *result;
  refuse_value(value(key), joined(key_path_, key), "a number");
}

bool Options::flag(std::string_view key) const { return text(key) == "true"; }
const std::string& Options::text(std::string_view key) const { return value(key).text; }

std::vector<std::string> Options::texts(std::string_view key) const {
  if (value(key).kind == Config::Kind::scalar) return {text(key)};
  std::vector<std::string> result;
  for (const Config& item : value(key).items) result.push_back(item.text);
  return result;
}

Options Options::section(std::string_view key) const { return {value(key), joined(key_path_, key)}; }

std::vector<Options> Options::sections(std::string_view key) const {
  std::vector<Options> result;
  for (const Config& item : value(key).items) {
    result.push_back({item, joined(joined(key_path_, key), std::to_string(result.size()))});
  }
  return result;
}

Options Options::with(std::string_view key, const Config& replacement) const {
  Options changed = *this;
  changed.config_.merge_at(key, replacement);
  return changed;
}

std::string Options::where() const { return located(config_, key_path_); }

std::string Options::where(std::string_view key) const {
  return located(has(key) ? *config_.find(key) : config_, joined(key_path_, key));
}

}  // namespace horo
