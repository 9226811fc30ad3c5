#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/headings.hpp>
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
  return lowercase(cell).find("parent") != std::string::npos || is_one_of(cell, {"pid", "p_id"}) ||
         is_one_of(heading_stem(cell), {"broader", "isa", "subclassof", "hypernym"});
}

}  // namespace horo
