#pragma once

#include <string>
#include <unordered_map>

#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Names, numbered in order of first appearance.
class NodeNames {
 public:
  NodeNames() = default;
  explicit NodeNames(const std::vector<std::string>& names) {
    for (const std::string& name : names) add(name);
  }

  /// Adds the name if it is new, and returns its number.
  Node add(const std::string& name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<Node>(names_.size()));
    if (is_new) names_.push_back(name);
    return entry->second;
  }
  /// The name's number, or `no_node`.
  Node find(const std::string& name) const {
    const auto entry = numbers_.find(name);
    return entry == numbers_.end() ? no_node : entry->second;
  }

  Index size() const { return std::ssize(names_); }
  const std::string& operator[](Index node) const { return names_[node]; }
  const std::vector<std::string>& all() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, Node> numbers_;
};

}  // namespace horo
