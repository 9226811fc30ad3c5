#include <algorithm>

#include <horo/framework/config/config.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

void merge_along(Config& node, std::string_view path, std::string_view rest, const Config& value) {
  const std::size_t end = std::min(rest.find_first_of(".[]"), rest.size());
  const std::string_view key = rest.substr(0, end);
  rest.remove_prefix(std::min(rest.find_first_not_of(".[]", end), rest.size()));
  if (key.empty())
    throw InputError("{}: received key '{}', expected one like train.epochs", value.origin.text(), path);

  Config* child = nullptr;
  if (node.kind == Config::Kind::list) {
    const Index index = parse_integer(key).value_or(-1);
    if (index < 0 || index >= std::ssize(node.items)) {
      throw InputError(
          "{}: {}: received '{}' as an index into a list of {}, expected a number counted from 0",
          value.origin.text(), path, key, counted(std::ssize(node.items), "item"));
    }
    child = &node.items[index];
    if (rest.empty()) return child->merge(value);
  } else {
    if (node.kind == Config::Kind::scalar) node = Config::typed(node);
    if (node.kind == Config::Kind::null) node = Config::map(value.origin);
    if (rest.empty()) {
      Config change = Config::map(node.origin);
      change.set(key, value);
      return node.merge(change);
    }
    child = node.find(key);
    if (child == nullptr) child = &node.set(key, {});
  }
  merge_along(*child, path, rest, value);
}

}  // namespace

std::string Origin::text() const { return line > 0 ? fmt::format("{}:{}", source, line) : source; }

Config Config::scalar(std::string text, const Origin& origin) {
  Config config;
  config.kind = Kind::scalar;
  config.text = std::move(text);
  config.origin = origin;
  return config;
}

Config Config::map(const Origin& origin) {
  Config config;
  config.kind = Kind::map;
  config.origin = origin;
  return config;
}

Config Config::typed(const Config& name) {
  Config config = map(name.origin);
  config.set("type", name);
  return config;
}

const Config* Config::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key);
  return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

Config* Config::find(std::string_view key) { return const_cast<Config*>(std::as_const(*this).find(key)); }

Config& Config::set(std::string_view key, Config value) {
  if (Config* existing = find(key)) return *existing = std::move(value);
  keys.emplace_back(key);
  return items.emplace_back(std::move(value));
}

void Config::erase(std::string_view key) {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) return;
  items.erase(items.begin() + (found - keys.begin()));
  keys.erase(found);
}

void Config::merge(const Config& changes) {
  if (kind == Kind::map && changes.kind == Kind::scalar && find("type") != nullptr)
    return merge(Config::typed(changes));
  if (kind == Kind::scalar && changes.kind == Kind::map) *this = Config::typed(*this);
  if (kind != Kind::map || changes.kind != Kind::map) {
    *this = changes;
    return;
  }
  const Config* old_type = find("type");
  const Config* new_type = changes.find("type");
  if (old_type != nullptr && new_type != nullptr && lowercase(old_type->text) != lowercase(new_type->text)) {
    for (Config& item : items) item.left_over = true;
  }
  origin = changes.origin;
  left_over = false;
  for (std::size_t i = 0; i < changes.keys.size(); ++i) {
    if (Config* existing = find(changes.keys[i])) {
      existing->merge(changes.items[i]);
    } else {
      set(changes.keys[i], changes.items[i]);
    }
  }
}

void Config::merge_at(std::string_view path, const Config& value) { merge_along(*this, path, path, value); }

}  // namespace horo
