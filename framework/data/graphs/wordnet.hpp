#pragma once

#include <horo/framework/data/graphs/edge_list_file.hpp>

namespace horo {

/// The synsets that each word can mean.
using Senses = std::unordered_map<std::string, std::vector<Node>>;

/// One part of speech of WordNet.
struct WordNet {
  /// From each synset, named like dog.n.01, to its hypernyms and instance hypernyms.
  EdgeList hypernyms;
  Senses senses;
};

/// Reads files of WordNet's database, such as index.noun and data.noun. If `root` is not empty, only it and
/// what lies under it.
WordNet read_wordnet(const Path& index_file, const Path& data_file, const std::string& root);

}  // namespace horo
