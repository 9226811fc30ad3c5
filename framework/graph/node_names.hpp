#pragma once

#include <string>
#include <unordered_map>

#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Names, numbered in the order in which they first came.
class NodeNames {
 public:
  NodeNames() = default;
  explicit NodeNames(const std::vector<std::string>& names) {
    for (const std::string& name : names) add(name);
  }

  /// The name's number, which is new if the name is.
  Node add(const std::string& name) {
    const auto [place, is_new] = numbers_.try_emplace(name, static_cast<Node>(names_.size()));
    if (is_new) names_.push_back(name);
    return place->second;
  }
  /// The name's number, or `no_node`.
  Node find(const std::string& name) const {
    const auto place = numbers_.find(name);
    return place == numbers_.end() ? no_node : place->second;
  }

  Index size() const { return std::ssize(names_); }
  const std::string& operator[](Index node) const { return names_[node]; }
  const std::vector<std::string>& all() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, Node> numbers_;
};

}  // namespace horo
