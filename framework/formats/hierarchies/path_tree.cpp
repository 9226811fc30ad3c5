#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/hierarchies/path_tree.hpp>

namespace horo {

Node PathTree::child(Node parent, std::string_view name) {
  const Node part = parts_.add(std::string(name));
  const auto [entry, is_new] =
      nodes_.try_emplace(static_cast<std::uint64_t>(parent + 1) << 32U | part, static_cast<Node>(size()));
  if (!is_new) return entry->second;
  parents_.push_back(parent);
  last_parts_.push_back(part);
  depths_.push_back(parent == no_node ? 1 : depths_[parent] + 1);
  if (depths_.back() > most_levels)
    throw InputError("{}: received a path of more than {} levels, which is the limit, at {}", source_,
                     fmt::group_digits(most_levels), excerpt(name));
  return entry->second;
}

std::string PathTree::path_of(Node node) const {
  std::vector<std::string> parts;
  for (; node != no_node; node = parents_[node]) parts.push_back(parts_[last_parts_[node]]);
  return listed({parts.rbegin(), parts.rend()}, most_levels, " > ");
}

EdgeList PathTree::edges(const NodeNames& known, const std::vector<std::string>& ids) const {
  std::vector<Index> uses(parts_.size());
  for (const Node part : last_parts_) ++uses[part];
  EdgeList list{source_, {}, {}, {}};
  std::size_t bytes = 0;
  for (Node node = 0; node < size(); ++node) {
    // A new file may have just one of the paths that end alike in the run.
    const bool needs_path = uses[last_parts_[node]] > 1 ||
                            (known.size() > 0 && known.find_by_either_name(path_of(node)) != no_node);
    const std::string name = needs_path ? path_of(node) : parts_[last_parts_[node]];
    if (list.names.add(ids.empty() ? name : ids[node]) != node)
      throw InputError("{}: received two nodes called {}, expected a name for each", source_,
                       excerpt(ids.empty() ? name : ids[node]));
    bytes += name.size();
    if (bytes > largest_file)
      throw InputError("{}: its paths add up to more than {} bytes, which is the limit", source_,
                       fmt::group_digits(largest_file));
    list.names.set_display_name(node, name);
    if (parents_[node] != no_node) list.edges.push_back({node, parents_[node]});
  }
  return list;
}

}  // namespace horo
