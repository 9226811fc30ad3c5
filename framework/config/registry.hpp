#pragma once

#include <any>
#include <deque>
#include <set>

#include <horo/framework/config/options.hpp>

namespace horo {

/// Everything that an experiment file can name, with its options. A kind of thing, such as LayerKind, is a
/// struct with a `name` and a `Factory` whose first argument is the Options.
class Registry {
 public:
  /// One thing that can be named.
  struct Entry {
    std::string kind;
    std::string name;
    std::string help;
    std::vector<Option> options;
    std::any factory;
    bool is_replaceable = false;
  };

  /// Throws if the kind has that name already.
  template <class Kind>
  void add(std::string name, std::string help, std::vector<Option> options, typename Kind::Factory factory) {
    add({Kind::name, std::move(name), std::move(help), std::move(options), std::move(factory)});
  }

  /// Builds the component that the checked `options` name.
  template <class Kind, class... Arguments>
  auto make(const Options& options, Arguments&&... arguments) const {
    const auto& factory =
        std::any_cast<const typename Kind::Factory&>(at(Kind::name, options.text("type")).factory);
    return factory(options, std::forward<Arguments>(arguments)...);
  }

  /// Checks a component given as YAML, such as "{type: adam, lr: 0.01}".
  template <class Kind>
  Options parse(const std::string& yaml, const std::string& key_path = Kind::name) const {
    return Options::check(parse_yaml(yaml, {}), type::component(Kind::name), *this, key_path);
  }

  /// Lets `add` replace those of the present entries that release 0.1.0 did not have, since a program for
  /// that release may use their names for its own.
  void allow_replacing_newer_entries();

  const Entry* find(std::string_view kind, std::string_view name) const;
  std::vector<std::string> names(std::string_view kind) const;
  const std::deque<Entry>& entries() const { return entries_; }

  /// The plugins that have added to it, and a digest of each file.
  std::vector<std::filesystem::path> plugins;
  std::set<std::string> plugin_builds;

 private:
  void add(Entry entry);
  const Entry& at(std::string_view kind, std::string_view name) const;

  std::deque<Entry> entries_;
};

}  // namespace horo
