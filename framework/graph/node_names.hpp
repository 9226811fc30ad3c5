#pragma once

#include <string>
#include <unordered_map>

#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Names, numbered in order of first appearance. A node whose name is an id may have a display name too.
class NodeNames {
 public:
  NodeNames() = default;
  explicit NodeNames(const std::vector<std::string>& names) {
    numbers_.reserve(names.size());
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

  /// An empty text sets none.
  void set_display_name(Node node, const std::string& text);
  void set_display_names(const std::vector<std::string>& texts);
  /// One for each node, which is its name if it has no other; empty if no node has one.
  std::vector<std::string> display_names() const;
  /// The node with that name, or else the only one with that display name, or `no_node`.
  Node find_by_either_name(const std::string& name) const;

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, Node> numbers_;
  std::vector<std::string> display_names_;
  /// `no_node` for a display name that several nodes have.
  std::unordered_map<std::string, Node> by_display_name_;
};

}  // namespace horo
