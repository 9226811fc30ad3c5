#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/models/embedding/walks/walker.hpp>

namespace horo {
namespace {

std::vector<Node> checked_meta_path(const Options& options, const Adjacency& graph, const NodeTypes& types) {
  const std::string where = options.where("meta_path");
  std::vector<Node> path;
  for (const std::string& name : options.texts("meta_path")) path.push_back(types.find(name, where));
  if (path.size() < 2 || path.front() != path.back()) {
    throw InputError("{}: received [{}], expected types that end with the first again, from: {}", where,
                     listed(options.texts("meta_path")), listed(types.names()));
  }
  const auto relations = types.by_relation(graph.edges());
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (relations.contains(std::minmax(path[i - 1], path[i]))) continue;
    throw InputError("{}: received a step from {} to {}, expected types that some training edge joins", where,
                     excerpt(types.names()[path[i - 1]]), excerpt(types.names()[path[i]]));
  }
  path.pop_back();
  return path;
}

}  // namespace

std::vector<Option> Walker::options() {
  return {
      {"walk", type::choice({"self_guided", "uniform", "meta_path"}), "self_guided",
       "self_guided favours the types that a walk has seen least. The others are baselines."},
      {"meta_path", type::list(type::text()), "[]",
       "For meta_path walks: the types in order, such as [author, paper, venue, paper, author]."},
  };
}

Walker::Walker(const Adjacency& graph, const NodeTypes& types, Kind kind, std::vector<Node> meta_path)
    : graph_(graph), types_(types), kind_(kind), meta_path_(std::move(meta_path)) {
  by_type_.reserve(graph.size());
  for (Index node = 0; node < graph.nodes(); ++node) {
    const auto first = by_type_.insert(by_type_.end(), graph[node].begin(), graph[node].end());
    std::ranges::sort(first, by_type_.end(), {},
                      [&](Node other) { return std::pair{types.of(other), other}; });
    for (auto position = first; position != by_type_.end(); ++position) {
      if (position == first || types.of(*position) != groups_.back().type)
        groups_.push_back({types.of(*position), 0, position - by_type_.begin()});
      ++groups_.back().size;
    }
    first_group_.push_back(std::ssize(groups_));
  }
}

Walker Walker::from(const Options& options, const Adjacency& graph, const NodeTypes& types) {
  const std::string& kind = options.text("walk");
  if (kind == "meta_path" || !options.texts("meta_path").empty()) {
    std::vector<Node> path = checked_meta_path(options, graph, types);
    if (kind == "meta_path") return {graph, types, Kind::meta_path, std::move(path)};
  }
  return {graph, types, kind == "uniform" ? Kind::uniform : Kind::self_guided};
}

// The first position in the meta-path from which the node can take a step; the path's size if there is none.
Index Walker::position_in_path(Node node) const {
  const Index size = std::ssize(meta_path_);
  Index position = 0;
  while (position < size &&
         (meta_path_[position] != types_.of(node) ||
          std::ranges::count(groups_of(node), meta_path_[(position + 1) % size], &Group::type) == 0))
    ++position;
  return position;
}

std::vector<Node> Walker::starts() const {
  std::vector<Node> nodes;
  for (Node node = 0; node < graph_.nodes(); ++node) {
    if (kind_ == Kind::meta_path ? position_in_path(node) < std::ssize(meta_path_) : graph_.degree(node) > 0)
      nodes.push_back(node);
  }
  return nodes;
}

Node Walker::step_to_type(Node node, Node type, Random& random) const {
  const std::span<const Group> groups = groups_of(node);
  const auto found = std::ranges::find(groups, type, &Group::type);
  return found == groups.end() ? no_node : any_in(*found, random);
}

// Subtracting the lowest count among the neighbours' types keeps the weights from all underflowing.
Node Walker::self_guided_step(Node node, const std::vector<Index>& counts, Random& random) const {
  const std::span<const Group> groups = groups_of(node);
  if (groups.size() == 1) return any_in(groups.front(), random);
  const Index least =
      counts[std::ranges::min(groups, {}, [&](const Group& group) { return counts[group.type]; }).type];
  const auto weight = [&](const Group& group) {
    return std::exp(static_cast<double>(least - counts[group.type]));
  };
  double total = 0;
  for (const Group& group : groups) total += weight(group);
  double left = total * random.uniform();
  for (const Group& group : groups.first(groups.size() - 1)) {
    left -= weight(group);
    if (left < 0) return any_in(group, random);
  }
  return any_in(groups.back(), random);
}

void Walker::walk(Node start, Index length, Random& random, std::vector<Index>& counts,
                  std::vector<Node>& walk) const {
  walk.assign(1, start);
  Index position = position_in_path(start);
  while (std::ssize(walk) < length) {
    const Node here = walk.back();
    ++counts[types_.of(here)];
    const Node next = kind_ == Kind::self_guided ? self_guided_step(here, counts, random)
                      : kind_ == Kind::uniform
                          ? graph_[here][random.below(graph_.degree(here))]
                          : step_to_type(here, meta_path_[++position % std::ssize(meta_path_)], random);
    if (next == no_node) break;
    walk.push_back(next);
  }
  for (const Node node : walk) counts[types_.of(node)] = 0;
}

}  // namespace horo
