#pragma once

#include <memory>

#include <horo/framework/config/config.hpp>
#include <horo/framework/config/option.hpp>

namespace horo {

class Registry;

/// A map of settings that has been checked against its declaration, with the defaults filled in.
class Options {
 public:
  Options() = default;
  /// Throws at the first key that is unknown, missing or of the wrong type.
  /// `key_path` names the map in messages.
  static Options check(const Config& given, const OptionType& type, const Registry& registry,
                       const std::string& key_path = "");

  /// Whether an option without a default was given.
  bool has(std::string_view key) const;
  Index integer(std::string_view key) const;
  double number(std::string_view key) const;
  bool flag(std::string_view key) const;
  const std::string& text(std::string_view key) const;
  std::filesystem::path path(std::string_view key) const { return text(key); }
  std::vector<std::string> texts(std::string_view key) const;
  /// The data of this type that stands in for a path's file; null if there is none.
  template <class Data>
  const Data* in_memory(std::string_view key) const {
    const auto* held = has(key) ? std::any_cast<std::shared_ptr<const Data>>(&value(key).in_memory) : nullptr;
    return held == nullptr ? nullptr : held->get();
  }
  /// A nested section or component, and a list of them.
  Options section(std::string_view key) const;
  std::vector<Options> sections(std::string_view key) const;
  /// A copy with another value at a key or a dotted path. The value is not checked.
  Options with(std::string_view key, const Config& replacement) const;

  /// For messages: "run.yaml:7: model.layers.1", of this map or of one of its keys.
  std::string where() const;
  std::string where(std::string_view key) const;
  const Config& config() const { return config_; }

 private:
  Options(Config config, std::string key_path) : config_(std::move(config)), key_path_(std::move(key_path)) {}
  const Config& value(std::string_view key) const;

  Config config_;
  std::string key_path_;
};

}  // namespace horo
