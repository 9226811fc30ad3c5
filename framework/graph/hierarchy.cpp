#include <horo/framework/core/error.hpp>
#include <horo/framework/core/memory.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/graph/hierarchy.hpp>

namespace horo {

namespace {

// The graph in which each node points to its span of `targets`.
Adjacency sorted_by_node(std::span<const Node> targets, std::span<const std::pair<Index, Index>> span_of) {
  std::vector<Index> starts = large_vector<Index>(span_of.size() + 1);
  for (std::size_t node = 0; node < span_of.size(); ++node)
    starts[node + 1] = starts[node] + span_of[node].second - span_of[node].first;
  std::vector<Node> sorted = large_vector<Node>(targets.size());
  parallel_for(std::ssize(span_of), 4096, [&](Index begin, Index end) {
    for (Index node = begin; node < end; ++node) {
      const auto first = sorted.begin() + starts[node];
      std::sort(first, std::copy(targets.begin() + span_of[node].first,
                                 targets.begin() + span_of[node].second, first));
    }
  });
  return Adjacency::from_csr(std::move(starts), std::move(sorted));
}

}  // namespace

std::vector<Node> top_down(const Adjacency& parents) {
  const Adjacency children = parents.reversed();
  std::vector<Index> waiting(parents.nodes());
  std::vector<Node> order;
  for (Node node = 0; node < parents.nodes(); ++node) {
    waiting[node] = parents.degree(node);
    if (waiting[node] == 0) order.push_back(node);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const Node child : children[order[next]]) {
      if (--waiting[child] == 0) order.push_back(child);
    }
  }
  return order;
}

std::vector<Node> find_cycle(const Adjacency& parents) {
  std::vector<bool> is_ordered(parents.nodes());
  for (const Node node : top_down(parents)) is_ordered[node] = true;
  auto node = static_cast<Node>(std::find(is_ordered.begin(), is_ordered.end(), false) - is_ordered.begin());
  if (node == parents.nodes()) return {};
  // Every unordered node has an unordered parent, so following those parents must reach a cycle.
  std::vector<Node> path;
  for (std::vector<bool> seen(parents.nodes()); !seen[node];) {
    seen[node] = true;
    path.push_back(node);
    node = *std::ranges::find_if(parents[node], [&](Node parent) { return !is_ordered[parent]; });
  }
  path.erase(path.begin(), std::ranges::find(path, node));
  path.push_back(node);
  return path;
}

void require_no_cycle(const Adjacency& parents, const NodeNames& names, const std::string& source) {
  std::vector<std::string> cycle;
  for (const Node node : find_cycle(parents)) cycle.push_back(excerpt(names[node]));
  if (cycle.empty()) return;
  throw InputError(
      "{}: received the cycle {}, expected a hierarchy, where nothing is its own ancestor; the network "
      "experiment takes any graph",
      source, listed(cycle, 12, " → "));
}

std::vector<Node> depths(const Adjacency& parents) {
  std::vector<Node> depth(parents.nodes());
  for (const Node node : top_down(parents)) {
    for (const Node parent : parents[node]) depth[node] = std::max(depth[node], depth[parent] + 1);
  }
  return depth;
}

std::vector<Node> ancestors_of(const Adjacency& parents, Node node) {
  std::vector<Node> found;
  for (std::vector<Node> waiting{node}; !waiting.empty();) {
    const Node below = waiting.back();
    waiting.pop_back();
    for (const Node parent : parents[below]) {
      const auto place = std::ranges::lower_bound(found, parent);
      if (place != found.end() && *place == parent) continue;
      found.insert(place, parent);
      waiting.push_back(parent);
    }
  }
  return found;
}

std::vector<Node> roots(const Adjacency& parents) {
  const Adjacency children = parents.reversed();
  std::vector<Node> found;
  for (Node node = 0; node < parents.nodes(); ++node) {
    if (parents.degree(node) == 0 && children.degree(node) > 0) found.push_back(node);
  }
  return found;
}

std::vector<Index> leaves_of(const Adjacency& parents) {
  const std::vector<Node> found = roots(parents.reversed());
  return {found.begin(), found.end()};
}

EdgeList subgraph_under(const EdgeList& list, const Adjacency& children, Node root) {
  Search search(list.names.size());
  search.spread(children, {&root, 1});
  EdgeList part{list.source, {}, {}, {}, list.headings, {}, list.format};
  const std::vector<std::string> display_names = list.names.display_names();
  std::vector<Node> kept_as(list.names.size(), no_node);
  for (Node node = 0; node < list.names.size(); ++node) {
    if (search.hops[node] < 0) continue;
    kept_as[node] = part.names.add(list.names[node]);
    if (!display_names.empty()) part.names.set_display_name(kept_as[node], display_names[node]);
  }
  for (std::size_t i = 0; i < list.edges.size(); ++i) {
    const Edge edge{kept_as[list.edges[i].from], kept_as[list.edges[i].to]};
    if (edge.from == no_node || edge.to == no_node) continue;
    part.edges.push_back(edge);
    if (!list.weights.empty()) part.weights.push_back(list.weights[i]);
    if (!list.lengths.empty()) part.lengths.push_back(list.lengths[i]);
  }
  return part;
}

std::optional<Closure> transitive_closure(const Adjacency& edges, Index most_pairs) {
  const std::vector<Node> depth = depths(edges);
  // A node has at least as many ancestors as its depth, so long chains can be rejected before any work.
  const Index fewest_pairs = std::accumulate(depth.begin(), depth.end(), Index{0});
  if (fewest_pairs > most_pairs) return std::nullopt;
  // The ancestors of each node, in the order in which the nodes are visited.
  std::vector<Node> found;
  found.reserve(fewest_pairs);
  std::vector<Edge> direct;
  std::vector<std::pair<Index, Index>> span_of(edges.nodes());
  std::vector<Node> last_reached_by(edges.nodes(), no_node);
  for (const Node node : top_down(edges)) {
    const auto add_ancestor = [&](Node ancestor) {
      if (last_reached_by[ancestor] == node) return false;
      last_reached_by[ancestor] = node;
      found.push_back(ancestor);
      return true;
    };
    // Deepest first: an edge is then implied exactly if its end has been reached already.
    std::vector<Node> given(edges[node].begin(), edges[node].end());
    std::ranges::stable_sort(given, std::greater{}, [&](Node parent) { return depth[parent]; });
    span_of[node].first = std::ssize(found);
    for (const Node parent : given) {
      if (!add_ancestor(parent)) continue;
      direct.push_back({node, parent});
      for (Index i = span_of[parent].first; i < span_of[parent].second; ++i) add_ancestor(found[i]);
    }
    span_of[node].second = std::ssize(found);
    if (std::ssize(found) > most_pairs) return std::nullopt;
  }
  return Closure{sorted_by_node(found, span_of), {edges.nodes(), direct}};
}

Closure closure_within_limit(const Adjacency& edges, std::string_view where, std::string_view remedy) {
  std::optional<Closure> closure = transitive_closure(edges, most_closure_pairs);
  if (!closure)
    throw InputError("{}: received a hierarchy whose edges imply more than {} pairs, which is the limit{}{}",
                     where, fmt::group_digits(most_closure_pairs), remedy.empty() ? "" : "; ", remedy);
  return std::move(*closure);
}

}  // namespace horo
