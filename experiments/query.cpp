#include <horo/experiments/query.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/distance_scan.hpp>
#include <horo/models/embedding/link_scores.hpp>

namespace horo {

namespace {

// Each node's parent, or `no_node` if no point is nearer the origin.
std::vector<Node> parents_by_geometry(const PointTable& points, std::span<const Node> nodes) {
  std::vector<double> norms(points.size());
  for (Index node = 0; node < points.size(); ++node) norms[node] = points.norm(node);
  std::vector<Node> parents;
  for (const auto& found : nearest_points(
           points, points, nodes, 1, [&](Node node, Node other) { return norms[other] < norms[node]; })) {
    parents.push_back(found.empty() ? no_node : found.front());
  }
  return parents;
}

}  // namespace

Query::Query(Embedding embedding) : names_(std::move(embedding.names)), points_(embedding.values) {}

Node Query::find(const std::string& name) const {
  const Index matches = std::ranges::count(names_, name);
  if (matches == 1) return static_cast<Node>(std::ranges::find(names_, name) - names_.begin());
  if (matches > 1)
    throw InputError("query: received {}, which names {}, expected one", excerpt(name),
                     counted(matches, "row"));
  std::vector<std::string> senses;
  std::ranges::copy_if(
      names_, std::back_inserter(senses),
      [start = lowercase(name) + "."](const std::string& known) { return known.starts_with(start); });
  throw InputError("query: received {}, expected a name of the embedding, such as {}.{}", excerpt(name),
                   excerpt(names_.front()),
                   senses.empty() ? suggestion(name, names_) : fmt::format(" It has {}.", listed(senses, 8)));
}

std::vector<Neighbour> Query::seen_from(Node anchor, const std::vector<Node>& nodes) const {
  std::vector<Neighbour> neighbours;
  neighbours.reserve(nodes.size());
  for (const Node node : nodes) neighbours.push_back({names_[node], points_.distance(anchor, node)});
  return neighbours;
}

double Query::distance(const std::string& a, const std::string& b) const {
  return points_.distance(find(a), find(b));
}

double Query::is_a(const std::string& specific, const std::string& general) const {
  return is_a_score(points_, find(specific), find(general));
}

std::vector<Neighbour> Query::nearest(const std::string& name, Index count,
                                      const std::function<bool(Node)>& among) const {
  const Node anchor = find(name);
  const auto is_allowed = [&](Node, Node node) { return node != anchor && (!among || among(node)); };
  return seen_from(anchor, nearest_points(points_, points_, {&anchor, 1}, count, is_allowed).front());
}

std::vector<Neighbour> Query::ancestors(const std::string& name) const {
  const Node anchor = find(name);
  std::vector<Node> chain;
  for (Node node = anchor; (node = parents_by_geometry(points_, {&node, 1}).front()) != no_node;)
    chain.push_back(node);
  return seen_from(anchor, chain);
}

std::vector<Neighbour> Query::descendants(const std::string& name, Index count) const {
  // A child may be anywhere, but each one tried costs a scan of all points, so the search keeps near the
  // node.
  const Index candidates = std::max<Index>(5000, 10 * count);
  const Node anchor = find(name);
  std::vector<Node> deeper = nearest_points(points_, points_, {&anchor, 1}, candidates,
                                            [&, level = points_.norm(anchor)](Node, Node node) {
                                              return points_.norm(node) > level;
                                            })
                                 .front();
  const std::vector<Node> parents = parents_by_geometry(points_, deeper);
  std::vector<Node> parent_of(points_.size(), no_node);
  for (std::size_t i = 0; i < deeper.size(); ++i) parent_of[deeper[i]] = parents[i];
  std::erase_if(deeper, [&](Node node) {
    while (node != no_node && node != anchor) node = parent_of[node];
    return node == no_node;
  });
  deeper.resize(std::min(count, std::ssize(deeper)));
  return seen_from(anchor, deeper);
}

}  // namespace horo
