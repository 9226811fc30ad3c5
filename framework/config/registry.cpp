#include <algorithm>

#include <horo/compat/keys.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

void Registry::add(Entry entry) {
  if (entry.name.empty() || entry.name != lowercase(entry.name)) {
    throw InputError("received the {} name '{}', expected one in lower case", entry.kind, entry.name);
  }
  const auto own = std::ranges::find_if(
      entries_, [&](const Entry& other) { return other.kind == entry.kind && other.name == entry.name; });
  if (own != entries_.end() && own->is_replaceable) {
    *own = std::move(entry);
    return;
  }
  if (own != entries_.end()) {
    throw InputError("the {} name '{}' is taken, expected a new one", entry.kind, entry.name);
  }
  entries_.push_back(std::move(entry));
}

void Registry::allow_replacing_newer_entries() {
  for (Entry& entry : entries_)
    entry.is_replaceable = std::ranges::count(released::kinds, entry.kind) > 0 &&
                           std::ranges::count(released::registered_names, entry.name) == 0;
}

const Registry::Entry* Registry::find(std::string_view kind, std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.kind == kind && entry.name == name) return &entry;
  }
  return nullptr;
}

const Registry::Entry& Registry::at(std::string_view kind, std::string_view name) const {
  if (const Entry* entry = find(kind, name)) return *entry;
  throw InputError("received the {} '{}', expected one of: {}", kind, name, listed(names(kind)));
}

std::vector<std::string> Registry::names(std::string_view kind) const {
  std::vector<std::string> result;
  for (const Entry& entry : entries_) {
    if (entry.kind == kind) result.push_back(entry.name);
  }
  return result;
}

}  // namespace horo
