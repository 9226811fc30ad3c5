#pragma once

#include <horo/framework/formats/graph_file.hpp>

namespace horo {

/// A forest in which a node is known by its path, so that one word under two parents is two nodes.
class PathTree {
 public:
  explicit PathTree(std::string source) : source_(std::move(source)) {}

  /// The node of this name under `parent`, or among the roots for `no_node`. It is added if it is new.
  Node child(Node parent, std::string_view name);
  Index size() const { return std::ssize(parents_); }

  /// A node is named by the last part of its path, or by the whole path if that part is not its alone. If
  /// there are `ids`, one for each node, they are the names, and those are the display names.
  EdgeList edges(const NodeNames& known, const std::vector<std::string>& ids = {}) const;

 private:
  std::string path_of(Node node) const;

  std::string source_;
  NodeNames parts_;
  std::vector<Node> parents_;
  std::vector<Node> last_parts_;
  std::vector<Index> depths_;
  /// By parent and last part.
  std::unordered_map<std::uint64_t, Node> nodes_;
};

}  // namespace horo
