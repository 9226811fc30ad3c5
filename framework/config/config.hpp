#pragma once

#include <any>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace horo {

/// The path that settings and messages show for data that was given in memory.
inline constexpr std::string_view memory_path = "<memory>";

/// Where a setting was written.
struct Origin {
  std::string source;  ///< a file's name, or "command line"
  int line = 0;        ///< 0 if there is none
  /// What a relative path in the setting is relative to.
  std::filesystem::path directory;
  /// Whether it comes from an experiment that ships with Horo.
  bool shipped = false;
  /// Whether it comes from or through a run folder's config.yaml, which may be someone else's.
  bool from_run_folder = false;

  /// "file:line".
  std::string text() const;
};

/// A tree of settings as they were written. Scalars stay text until an option gives them a type, so `no` can
/// be a name and `010` is ten.
struct Config {
  enum class Kind : std::uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string text;
  /// A list's items, or a map's values in the order of `keys`.
  std::vector<Config> items;
  std::vector<std::string> keys;
  Origin origin;
  /// Set on keys that were written for another `type`. If the new type has no such key, they are dropped.
  bool left_over = false;
  /// Data in memory that stands in for the file of a path. `text` is then `memory_path`.
  std::any in_memory = {};

  static Config scalar(std::string text, const Origin& origin = {});
  static Config map(const Origin& origin = {});
  /// {type: name}, which a bare name stands for.
  static Config typed(const Config& name);

  /// A map's value, or null if there is no such key.
  const Config* find(std::string_view key) const;
  Config* find(std::string_view key);
  Config& set(std::string_view key, Config value);
  void erase(std::string_view key);

  /// Applies `changes` on top of this tree. Maps merge key by key; anything else is replaced.
  void merge(const Config& changes);
  /// Merges `value` in at a path such as "model.layers.1.dim" or "model.layers[1].dim".
  void merge_at(std::string_view path, const Config& value);
};

/// Throws on duplicate keys, and on text past the limits in docs/experiments.md.
Config parse_yaml(const std::string& text, const Origin& origin);
std::string to_yaml(const Config& config);
/// On one line.
std::string to_inline_yaml(const Config& config);

}  // namespace horo
