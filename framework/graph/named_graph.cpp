#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/graph/named_graph.hpp>

namespace horo {

namespace {

Adjacency both_ways_unless_directed(Adjacency links, const GraphKind& kind) {
  if (kind.directed) return links;
  return Adjacency::undirected(links.nodes(), links.edges());
}

Adjacency pairs_implied_by(const Adjacency& parents, const GraphKind& kind) {
  return both_ways_unless_directed(closure_within_limit(parents, "the stored graph").ancestors, kind);
}

}  // namespace

Tensor edges_as_tensor(const Adjacency& adjacency) {
  const Tensor table = Tensor::empty({adjacency.size(), 2}, DType::float64);
  auto* cell = table.data<double>();
  for (const Edge& edge : adjacency.edges()) {
    *cell++ = edge.from;
    *cell++ = edge.to;
  }
  return table;
}

Adjacency edges_in_tensor(const Tensor& table, Index nodes) {
  std::vector<Edge> edges;
  const std::span<const double> cells = table.values<double>();
  for (std::size_t i = 0; i < cells.size(); i += 2)
    edges.push_back({static_cast<Node>(cells[i]), static_cast<Node>(cells[i + 1])});
  return {nodes, edges};
}

Graph Graph::from(EdgeList list, const GraphKind& kind, const Log& log) {
  const Index nodes = list.names.size();
  const auto loops =
      static_cast<Index>(std::erase_if(list.edges, [](Edge edge) { return edge.from == edge.to; }));
  if (list.edges.empty())
    throw InputError("{} has no edge between two different nodes, expected at least one", list.source);
  for (Edge& edge : list.edges) {
    if (kind.is_hierarchy || kind.directed ? kind.reversed : edge.from > edge.to)
      std::swap(edge.from, edge.to);
  }
  Adjacency given(nodes, list.edges);
  if (const Index repeats = std::ssize(list.edges) - given.size(); loops + repeats > 0) {
    log.note(fmt::format("left out: {} and {}", counted(loops, "self-loop"),
                         counted(repeats, kind.is_hierarchy || kind.directed ? "repeated edge"
                                                                             : "repeated or reversed edge")));
  }
  Graph graph{kind, std::move(list.names), {}, {nodes, {}}};
  if (kind.is_hierarchy) {
    require_no_cycle(given, graph.names, list.source);
    graph.parents = given;
  }
  if (kind.closed) {
    Closure closure =
        closure_within_limit(given, list.source, "data.closure=false keeps to the listed edges");
    given = std::move(closure.ancestors);
    graph.parents = std::move(closure.parents);
  }
  graph.pairs = both_ways_unless_directed(std::move(given), kind);
  return graph;
}

std::vector<Edge> Graph::links() const {
  std::vector<Edge> all = pairs.edges();
  if (!kind.directed) std::erase_if(all, [](Edge edge) { return edge.from > edge.to; });
  return all;
}

Adjacency Graph::as_pairs(std::vector<Edge> links) const {
  return kind.directed ? Adjacency(nodes(), links) : Adjacency::undirected(nodes(), std::move(links));
}

Adjacency Graph::neighbours() const {
  return Adjacency::undirected(nodes(), (kind.is_hierarchy ? parents : pairs).edges());
}

std::string Graph::description() const {
  const Index links = pairs.size() / (kind.directed ? 1 : 2);
  const std::string size =
      fmt::format("{}, {}", counted(nodes(), "node"), counted(links, kind.closed ? "pair" : "edge"));
  const std::string parts = counted(std::ssize(components(neighbours())), "component");
  if (!kind.is_hierarchy) return fmt::format("{}, {}", size, parts);
  return fmt::format("{}{}, {}, depth {}, {}", size, kind.closed ? " in the closure" : "",
                     counted(std::ssize(roots(parents)), "root"), std::ranges::max(depths(parents)), parts);
}

Archive Graph::save() const {
  Archive archive;
  archive.put_number("is_hierarchy", kind.is_hierarchy ? 1 : 0);
  archive.put_number("closed", kind.closed ? 1 : 0);
  archive.put_number("directed", kind.directed ? 1 : 0);
  archive.put_number("reversed", kind.reversed ? 1 : 0);
  archive.put_texts("names", names.all());
  if (const auto texts = names.display_names(); !texts.empty()) archive.put_texts("display_names", texts);
  // Some pairs of the closure may have been held out.
  const bool follow_from_parents = kind.closed && pairs.size() > most_written_pairs &&
                                   pairs_implied_by(parents, kind).size() == pairs.size();
  if (!follow_from_parents) archive.put_shared("pairs", edges_as_tensor(pairs));
  archive.put_shared("parents", edges_as_tensor(parents));
  return archive;
}

Graph Graph::load(const Archive& archive) {
  const auto flag = [&](const char* name) { return archive.integer(name) != 0; };
  NodeNames names(archive.texts("names"));
  if (archive.has("display_names")) names.set_display_names(archive.texts("display_names"));
  const Index nodes = names.size();
  Graph graph{{flag("is_hierarchy"), flag("closed"), flag("directed"), flag("reversed")},
              std::move(names),
              {},
              edges_in_tensor(archive.tensor("parents"), nodes)};
  graph.pairs = archive.has("pairs") ? edges_in_tensor(archive.tensor("pairs"), nodes)
                                     : pairs_implied_by(graph.parents, graph.kind);
  return graph;
}

}  // namespace horo
