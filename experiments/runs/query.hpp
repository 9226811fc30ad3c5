#pragma once

#include <unordered_map>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/data/embedding_file.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// One answer to a query.
struct Neighbour {
  std::string name;
  double distance;
};

/// Answers questions about named points. A point nearer the origin counts as more general.
class Query {
 public:
  /// A point may also be asked for by its display name, if there is one for each.
  explicit Query(Embedding embedding, std::vector<std::string> display_names = {},
                 Nearness nearness = Nearness::distance);

  /// Empty if there are none.
  std::string display_name(const std::string& name) const;

  double distance(const std::string& a, const std::string& b) const;
  /// The degree to which `specific` is a kind of `general`; see is_a_score.
  double is_a(const std::string& specific, const std::string& general) const;

  /// The `count` nearest others, nearest first. If `among` is given, only those rows for which it holds.
  std::vector<Neighbour> nearest(const std::string& name, Index count,
                                 const std::function<bool(Node)>& among = nullptr) const;
  /// The points that are nearer the origin and clearly closer to the node than the rest, deepest first.
  std::vector<Neighbour> ancestors(const std::string& name) const;
  /// Up to `count` of the points that have the node among their ancestors, nearest first.
  std::vector<Neighbour> descendants(const std::string& name, Index count) const;

  bool has(const std::string& name) const { return !rows_called(name).empty(); }
  /// The row with that name or display name. Throws, with suggestions, if there is not exactly one.
  Node find(const std::string& name) const;

 private:
  std::vector<Index> rows_called(const std::string& name) const;
  std::vector<Neighbour> seen_from(Node anchor, const std::vector<Node>& nodes) const;

  std::vector<std::string> names_;
  std::vector<std::string> display_names_;
  std::unordered_multimap<std::string, Node> by_name_;
  /// In lower case.
  std::unordered_multimap<std::string, Node> by_display_name_;
  PointSet points_;
};

}  // namespace horo
