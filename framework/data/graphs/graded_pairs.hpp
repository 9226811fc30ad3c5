#pragma once

#include <horo/framework/data/graphs/wordnet.hpp>

namespace horo {

/// A human rating of the degree to which one word is a kind of another, with each word's possible nodes.
struct GradedPair {
  std::vector<Node> specific;
  std::vector<Node> general;
  double rating;
};

/// Maps each name to its node, and each word to the nodes named like word.n.01.
Senses senses_from_names(const NodeNames& names);

/// Reads `word, word, rating` rows, as in HyperLex. Skips pairs with an unknown word, with a warning.
std::vector<GradedPair> read_graded_pairs(const Path& path, const Senses& senses, const Log& log);

}  // namespace horo
