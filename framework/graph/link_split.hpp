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
/// two parts shrink in proportion.
LinkSplit split_links(std::vector<Edge> edges, const Adjacency& kept, Index validation, Index test,
                      Random& random);

/// A random spanning forest: keeping these edges keeps every component connected. It takes as many as it can
/// from `preferred` before any of `others`.
Adjacency spanning_forest(Index nodes, std::vector<Edge> preferred, std::vector<Edge> others, Random& random);

/// `count` pairs, drawn uniformly with replacement from those not in `known`; empty if there are none.
std::vector<Edge> draw_non_edges(const Adjacency& known, Index count, Random& random);

}  // namespace horo
