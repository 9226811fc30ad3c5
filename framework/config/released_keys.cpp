#include <algorithm>

#include <horo/compat/keys.hpp>
#include <horo/framework/config/released_keys.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

bool applies_to(const auto& change, const Config* component, std::string_view kind) {
  const Config* type = component == nullptr ? nullptr : component->find("type");
  return change.kind == kind && type != nullptr && lowercase(type->text) == change.name;
}

void keep_released_reading(Config& data) {
  const auto has = [&](const char* key) { return data.find(key) != nullptr; };
  const Config* type = data.find("type");
  if (type == nullptr || std::ranges::count(released::file_sources, type->text) == 0) return;
  if (!has("format") && std::ranges::all_of(released::stored_file_keys, has))
    data.set("format", Config::scalar(std::string(released::data_format), data.find("comments")->origin));
}

void rename_key(Config& component, const released::RenamedKey& change) {
  const Config* old = component.find(change.old_key);
  if (old == nullptr) return;
  const Config* current = component.find(change.key);
  if (current != nullptr && old->origin.line > 0 && current->origin.source == old->origin.source) {
    throw InputError("{}: received both {} and its earlier name {}, expected one of them", old->origin.text(),
                     change.key, change.old_key);
  }
  component.erase(change.key);
  *std::ranges::find(component.keys, change.old_key) = change.key;
}

}  // namespace

void upgrade_released_keys(Config& component, std::string_view kind) {
  if (kind == "data") keep_released_reading(component);
  for (const auto& change : released::renamed_keys) {
    if (applies_to(change, &component, kind)) rename_key(component, change);
  }
  for (const auto& change : released::renamed_values) {
    Config* value = applies_to(change, &component, kind) ? component.find(change.key) : nullptr;
    if (value != nullptr && lowercase(value->text) == change.old_value) value->text = change.value;
  }
  for (const auto& change : released::new_components) {
    Config* value = applies_to(change, &component, kind) ? component.find(change.key) : nullptr;
    if (value == nullptr || value->kind != Config::Kind::scalar) continue;
    const bool left_over = value->left_over;
    *value = Config::typed(*value);
    value->left_over = left_over;
  }
}

void upgrade_released_keys(Config& experiment) {
  for (std::size_t i = 0; i < experiment.keys.size(); ++i)
    upgrade_released_keys(experiment.items[i], experiment.keys[i]);
}

std::string current_key(const Config& experiment, const std::string& key) {
  for (const auto& change : released::renamed_keys) {
    if (key == fmt::format("{}.{}", change.kind, change.old_key) &&
        applies_to(change, experiment.find(change.kind), change.kind))
      return fmt::format("{}.{}", change.kind, change.key);
  }
  return key;
}

}  // namespace horo
