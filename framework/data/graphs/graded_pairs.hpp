#pragma once

#include <horo/framework/data/graphs/wordnet.hpp>

namespace horo {

/// People's rating of how far one word is a kind of another, with the nodes that each word can mean.
struct GradedPair {
  std::vector<Node> specific;
  std::vector<Node> general;
  double rating;
};

/// Each name stands for its node, and a word also for those named like word.n.01.
Senses senses_from_names(const NodeNames& names);

/// Reads `word, word, rating` rows, as HyperLex has them. Pairs with an unknown word are counted in a
/// warning.
std::vector<GradedPair> read_graded_pairs(const Path& path, const Senses& senses, const Log& log);

}  // namespace horo
