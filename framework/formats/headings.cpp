#include <algorithm>

#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

// Such as "source" for "Source_ID" or "node" for "Node 1".
std::string heading_stem(std::string_view cell) {
  std::string stem = lowercase(cell);
  std::erase_if(stem,
                [](char byte) { return std::string_view(" _-.:#").find(byte) != std::string_view::npos; });
  for (const std::string_view ending : {"1", "2", "id", "name", "node"}) {
    if (stem.size() > ending.size() && stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
  }
  return stem;
}

// Such as "parent" and "id" for "ParentID" or "parent_id".
std::vector<std::string> heading_words(std::string_view cell) {
  std::string spaced;
  for (const char byte : cell) {
    if (byte >= 'A' && byte <= 'Z' && !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z')
      spaced += ' ';
    spaced += byte;
  }
  const std::string lower = lowercase(spaced);
  const std::vector<std::string_view> words = split_at(lower, " _-.:#()");
  return {words.begin(), words.end()};
}

}  // namespace

bool is_start_heading(std::string_view cell) {
  return is_one_of(heading_stem(cell), {"child", "descendant", "hyponym", "source", "src", "from"});
}
bool is_end_heading(std::string_view cell) {
  return is_one_of(heading_stem(cell),
                   {"parent", "ancestor", "hypernym", "target", "dst", "dest", "destination", "to"});
}

bool is_node_heading(std::string_view cell) {
  return is_start_heading(cell) || is_end_heading(cell) ||
         is_one_of(heading_stem(cell), {"id", "node", "name", "vertex"});
}

bool is_parent_heading(std::string_view cell) {
  if (is_one_of(cell, {"pid", "p_id"}) ||
      is_one_of(heading_stem(cell), {"broader", "isa", "subclassof", "hypernym", "manager", "reportsto"}))
    return true;
  const std::vector<std::string> words = heading_words(cell);
  const auto names_parent = [](const std::string& word) {
    return word.starts_with("parent") && word != "parental";
  };
  const auto names_property = [](const std::string& word) {
    return is_one_of(word, {"is", "has", "n", "num", "count", "level", "depth", "rank"});
  };
  return std::ranges::any_of(words, names_parent) && std::ranges::none_of(words, names_property);
}

bool is_id_heading(std::string_view cell) {
  return is_one_of(cell, {"parentid", "taxid", "pid"}) ||
         std::ranges::any_of(heading_words(cell),
                             [](const std::string& word) { return is_one_of(word, {"id", "code", "key"}); });
}

}  // namespace horo
