#include <sstream>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/wordnet.hpp>
#include <horo/framework/graph/hierarchy.hpp>

namespace horo {

namespace {

// Calls `read` with the fields of each line. The format is that of the manual page wndb(5WN).
void for_each_entry(const Path& path, const std::function<void(std::istream&)>& read) {
  std::istringstream file(read_file(path));
  std::istringstream fields;
  fields.imbue(std::locale::classic());
  Index number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (line.starts_with("  ") || trim(line).empty()) continue;  // the licence
    fields.clear();
    fields.str(line);
    read(fields);
    if (!fields)
      throw InputError("{}:{}: received {}, expected an entry of WordNet's database", path.string(), number,
                       excerpt(line));
  }
}

// Narrow, so that reading an absurd count fails.
using Count = std::uint16_t;

void skip_fields(std::istream& fields, Index count) {
  std::string field;
  for (Index i = 0; i < count && fields >> field; ++i) {
  }
}

// Each word's synsets, by their offsets and in the order of its sense numbers.
using WordIndex = std::unordered_map<std::string, std::vector<Index>>;

WordIndex read_word_index(const Path& path) {
  WordIndex index;
  for_each_entry(path, [&](std::istream& fields) {
    std::string word;
    std::string part;
    Count synsets = 0;
    Count pointer_kinds = 0;
    fields >> word >> part >> synsets >> pointer_kinds;
    skip_fields(fields, pointer_kinds + 2);
    for (Index offset = 0; synsets-- > 0 && fields >> offset;) index[word].push_back(offset);
  });
  return index;
}

struct Synsets {
  NodeNames names;
  std::unordered_map<Index, Node> at_offset;
  std::vector<std::pair<Node, Index>> hypernym_offsets;

  void read_entry(std::istream& fields, WordIndex& index) {
    Index offset = 0;
    Count words = 0;
    Count pointers = 0;
    std::string topic;
    std::string part;
    std::string word;
    fields >> offset >> topic >> part >> std::hex >> words >> std::dec >> word;
    skip_fields(fields, 2 * words - 1);
    fields >> pointers;
    const std::vector<Index>& senses = index[word = lowercase(word)];
    const auto sense = std::ranges::find(senses, offset);
    if (sense == senses.end()) fields.setstate(std::ios::failbit);
    const Node node = at_offset[offset] =
        names.add(fmt::format("{}.{}.{:02}", word, part, sense - senses.begin() + 1));
    for (std::string symbol; pointers-- > 0 && fields >> symbol >> offset; skip_fields(fields, 2)) {
      if (symbol == "@" || symbol == "@i") hypernym_offsets.emplace_back(node, offset);
    }
  }
};

}  // namespace

WordNet read_wordnet(const Path& index_file, const Path& data_file, const std::string& root) {
  WordIndex index = read_word_index(index_file);
  Synsets all;
  for_each_entry(data_file, [&](std::istream& fields) { all.read_entry(fields, index); });
  const auto synset_at = [&](Index offset) {
    if (const auto found = all.at_offset.find(offset); found != all.at_offset.end()) return found->second;
    throw InputError("{} has no synset at offset {}, expected a whole copy of the database",
                     data_file.string(), offset);
  };
  std::vector<Edge> edges;
  edges.reserve(all.hypernym_offsets.size());
  for (const auto& [node, offset] : all.hypernym_offsets) edges.push_back({node, synset_at(offset)});

  WordNet wordnet{{data_file.string(), all.names, edges, {}}, {}};
  if (!root.empty()) {
    const Node top = all.names.find(lowercase(root));
    if (top == no_node) {
      throw InputError("data.root: received {}, expected a synset of {}, named like dog.n.01.{}",
                       excerpt(root), data_file.string(), suggestion(root, all.names.all()));
    }
    wordnet.hypernyms = subgraph_under(wordnet.hypernyms, Adjacency(all.names.size(), edges).reversed(), top);
  }
  for (const auto& [word, offsets] : index) {
    for (const Index offset : offsets) {
      if (const Node node = wordnet.hypernyms.names.find(all.names[synset_at(offset)]); node != no_node)
        wordnet.senses[word].push_back(node);
    }
  }
  return wordnet;
}

}  // namespace horo
