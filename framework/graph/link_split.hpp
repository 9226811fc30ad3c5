#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

struct LinkSplit {
  std::vector<Edge> train;
  std::vector<Edge> validation;
  std::vector<Edge> test;
};

/// Holds out up to these numbers of `edges` at random, but none that is in `kept`. If too few are free, the
/// two parts share them in proportion.
LinkSplit split_links(std::vector<Edge> edges, const Adjacency& kept, Index validation, Index test,
                      Random& random);

/// A random spanning forest: while these edges stay, no component falls apart. It takes all that it can from
/// `preferred` before any of `others`.
Adjacency spanning_forest(Index nodes, std::vector<Edge> preferred, std::vector<Edge> others, Random& random);

/// `count` pairs, drawn evenly and with replacement from all that are not in `known`; none if there is none.
std::vector<Edge> draw_non_edges(const Adjacency& known, Index count, Random& random);

}  // namespace horo
