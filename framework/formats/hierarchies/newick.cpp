// The Newick standard of 1986, as Olsen wrote it down. Underscores stay, as they do in ape and ETE.
#include <cmath>
#include <utility>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/hierarchies/readers.hpp>

namespace horo {
namespace {

// A phylogeny may be a long comb, and is read without recursion.
constexpr Index most_newick_levels = 1'000'000;

struct Clade {
  Node parent;
  bool is_leaf = true;
  std::string label = {};
  double length = NAN;
};

class NewickParser {
 public:
  explicit NewickParser(InputStream& in) : path_(in.path()), text_(in.text()) {}

  std::vector<Clade> parse() {
    std::vector<Clade> clades{{no_node}};
    Node current = 0;
    Index depth = 0;
    const auto start_child = [&](Node parent) {
      clades[parent].is_leaf = false;
      current = static_cast<Node>(clades.size());
      clades.push_back({parent});
    };
    for (bool has_closed = false;;) {
      if (!has_closed && accept('(')) {
        if (++depth > most_newick_levels)
          refuse(fmt::format("at most {} levels, which is the limit", fmt::group_digits(most_newick_levels)));
        start_child(current);
        continue;
      }
      read_label_and_length(clades[current]);
      if (depth == 0) break;
      has_closed = accept(')');
      if (has_closed) {
        current = clades[current].parent;
        --depth;
      } else if (accept(',')) {
        start_child(clades[current].parent);
      } else {
        refuse("',' or ')'; a name with spaces or punctuation needs 'quotes'");
      }
    }
    const bool has_ended = accept(';');
    skip_blanks();
    if (at_ < text_.size())
      refuse(has_ended ? "the end of the file after one tree; save the tree that you want by itself" : "';'");
    return clades;
  }

 private:
  [[noreturn]] void refuse(std::string_view expected) const {
    const std::string_view done = std::string_view(text_).substr(0, at_);
    const std::string rest = text_.substr(at_, 100);
    throw InputError(
        "{}:{}: character {}: received {}, expected {}", path_.string(), 1 + std::ranges::count(done, '\n'),
        at_ - done.rfind('\n'),
        rest.empty() ? "the end of the file" : excerpt(rest.substr(0, rest.find_first_of("\r\n"))), expected);
  }

  void skip_blanks() {
    while ((at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size())) < text_.size() &&
           text_[at_] == '[') {
      const std::size_t end = text_.find(']', at_);
      if (end == std::string::npos) refuse("']' at the end of the comment");
      at_ = end + 1;
    }
  }

  bool accept(char mark) {
    skip_blanks();
    if (at_ == text_.size() || text_[at_] != mark) return false;
    ++at_;
    return true;
  }

  // Some programs wrap their lines in the middle of a word.
  std::string bare_word() {
    skip_blanks();
    const std::size_t start = std::exchange(at_, std::min(text_.find_first_of("()[]:;,", at_), text_.size()));
    std::string word = text_.substr(start, at_ - start);
    std::erase_if(word, [](char byte) { return byte == '\r' || byte == '\n'; });
    return std::string(trim(word));
  }

  // Two quotes stand for one.
  std::string quoted_word() {
    std::string word;
    for (;; word += text_[at_++]) {
      const std::size_t end = text_.find('\'', at_);
      if (end == std::string::npos) refuse("a closing quote");
      word.append(text_, at_, end - at_);
      at_ = end + 1;
      if (text_[at_] != '\'') return word;
    }
  }

  void read_label_and_length(Clade& clade) {
    clade.label = accept('\'') ? quoted_word() : bare_word();
    if (!accept(':')) return;
    const std::size_t start = at_;
    clade.length = parse_number(bare_word()).value_or(NAN);
    if (std::isfinite(clade.length)) return;
    at_ = start;
    refuse("a branch length");
  }

  Path path_;
  std::string text_;
  std::size_t at_ = 0;
};

// Such as 95, 0.87 or 80.5/99.
bool looks_like_support(const std::string& label) {
  return std::ranges::all_of(split_at(label, "/"),
                             [](std::string_view part) { return parse_number(part).has_value(); });
}

}  // namespace

GraphFile read_newick(InputStream& in, const GraphRequest& /*request*/) {
  const std::vector<Clade> clades = NewickParser(in).parse();
  std::unordered_map<std::string_view, Index> uses;
  for (const Clade& clade : clades) ++uses[clade.label];
  // Where every node has a number of its own, the numbers are ids.
  const bool are_ids = uses.size() == clades.size() && std::ranges::all_of(clades, [](const Clade& clade) {
                         return parse_integer(clade.label).has_value();
                       });

  GraphFile file{{in.path().string(), {}, {}, {}}, "; Newick"};
  NodeNames leaves;
  Index unnamed = 0;
  for (const Clade& clade : clades) {
    const bool is_support = !clade.is_leaf && !are_ids && looks_like_support(clade.label);
    if (clade.is_leaf && !clade.label.empty() && leaves.find(clade.label) != no_node)
      throw InputError("{}: received the leaf {} twice, expected a name for each", file.list.source,
                       excerpt(clade.label));
    if (clade.is_leaf) leaves.add(clade.label);
    const bool is_named = !clade.label.empty() && !is_support && (clade.is_leaf || uses[clade.label] == 1);
    std::string name = clade.label;
    while (!is_named && uses.contains(name)) name = fmt::format("node {}", ++unnamed);
    const Node node = file.list.names.add(name);
    if (!is_support) file.list.names.set_display_name(node, clade.label);
    if (is_support && !clade.label.empty()) ++file.left_out["support values"];
    if (clade.parent == no_node) continue;
    file.list.edges.push_back({node, clade.parent});
    file.list.lengths.push_back(clade.length);
  }
  if (unnamed > 0)
    file.notes.push_back(
        fmt::format("nodes without a name of their own are called 'node 1' to 'node {}'", unnamed));
  if (std::ranges::all_of(file.list.lengths, [](double length) { return std::isnan(length); }))
    file.list.lengths.clear();
  return file;
}

}  // namespace horo
