#pragma once

#include <array>
#include <string>
#include <vector>

#include <horo/framework/graph/node_names.hpp>

namespace horo {

/// A graph's edges as they were given, with any repeats.
struct EdgeList {
  /// Names the file in messages.
  std::string source;
  NodeNames names;
  std::vector<Edge> edges;
  /// One for each edge, or empty.
  std::vector<double> weights;
  /// The headings of the two columns of nodes, or empty.
  std::array<std::string, 2> headings = {};
  /// The branch lengths of a phylogeny: one for each edge, NaN where it is not given; or empty.
  std::vector<double> lengths = {};
  /// The data.format of the file, if it came from one.
  std::string format = {};
  /// Whether the edges are the entries of a matrix, other than 0.
  bool is_matrix = false;

  /// Adds an edge, and any of its nodes that is new.
  void add(const std::string& from, const std::string& to) {
    edges.push_back({names.add(from), names.add(to)});
  }
};

}  // namespace horo
