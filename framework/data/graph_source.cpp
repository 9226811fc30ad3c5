#include <cmath>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns.hpp>
#include <horo/framework/data/graph_source.hpp>
#include <horo/framework/graph/hierarchy.hpp>

namespace horo {
namespace {

void warn_of_shape(const Graph& graph, const Log& log) {
  const Adjacency neighbours = graph.neighbours();
  std::vector<std::string> lone;
  Index leaves = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (neighbours.degree(node) == 0) lone.push_back(graph.names[node]);
    if (neighbours.degree(node) > 0 && neighbours.degree(node) == graph.parents.degree(node)) ++leaves;
  }
  if (!lone.empty())
    log.warn(fmt::format("{} with no edge, whose place will mean nothing: {}",
                         counted(std::ssize(lone), "node"), listed(lone, 5)));
  if (const Index tops = std::ssize(roots(graph.parents)); tops > leaves) {
    log.warn(
        fmt::format("the hierarchy has {} and {}; if its edges go from parent to child, set data.reverse={}",
                    counted(tops, "root"), counted(leaves, "leaf", "leaves"), !graph.kind.reversed));
  }
}

bool marks_link(const RecordReader& reader, const Record& record) {
  if (reader.width() == 2) return true;
  const std::string& mark = record.cells[2];
  if (reader.number(mark) == 1 || is_one_of(mark, {"true", "yes"})) return true;
  if (reader.number(mark) == 0 || is_one_of(mark, {"false", "no"})) return false;
  throw InputError("{}:{}: received {}, expected 1 for a link or 0 for none", reader.path().string(),
                   record.line, excerpt(mark));
}

}  // namespace

void build_graph(GraphDataset& dataset, EdgeList list, const GraphKind& kind, const Log& log) {
  const std::vector<double> weights = std::move(list.weights);
  const Graph& graph = dataset.graph = Graph::from(std::move(list), kind, log);
  dataset.digest = Digest().add(graph.names.all()).add(graph.pairs.edges()).add(weights).hex();
  log.note(graph.description());
  warn_of_shape(graph, log);
}

HeldOutShares HeldOutShares::from(const Options& data, double test, double usual_validation) {
  const double validation = data.has("validation") ? data.number("validation") : usual_validation;
  if (test + validation < 1) return {validation, test};
  throw InputError("{}: data.holdout and data.validation add up to {}, expected less than 1",
                   data.where("holdout"), test + validation);
}

LinkSplit split_shares(std::vector<Edge> links, const Adjacency& kept, HeldOutShares shares, Random& random,
                       const std::string& reason, const Log& log) {
  const auto count = [total = static_cast<double>(links.size())](double share) {
    return std::llround(share * total);
  };
  const Index wanted = count(shares.test) + count(shares.validation);
  LinkSplit split = split_links(std::move(links), kept, count(shares.validation), count(shares.test), random);
  if (const Index held_out = std::ssize(split.validation) + std::ssize(split.test); held_out < wanted)
    log.warn(fmt::format("only {} of the {} asked for can be held out, since {}", counted(held_out, "link"),
                         wanted, reason));
  return split;
}

void adopt_split(GraphDataset& dataset, LinkSplit split, const Log& log) {
  Graph& graph = dataset.graph;
  if (!split.validation.empty() || !split.test.empty()) {
    log.note(fmt::format("{} for training, {} for validation, {} for testing",
                         counted(std::ssize(split.train), "link"), fmt::group_digits(split.validation.size()),
                         fmt::group_digits(split.test.size())));
  }
  dataset.split_digest = Digest().add(split.validation).add(split.test).hex();
  dataset.validation = graph.as_pairs(std::move(split.validation));
  dataset.test = graph.as_pairs(std::move(split.test));
  graph.pairs = graph.as_pairs(std::move(split.train));
}

MarkedPairs read_marked_pairs(const Path& path, const NodeNames& names, const Log& log) {
  RecordReader reader(path, read_file(path), {});
  if (reader.width() != 2 && reader.width() != 3) {
    throw InputError(
        "{} ({}): received {}, expected two nodes, and perhaps 1 or 0 for whether they are linked",
        path.string(), reader.description(), counted(reader.width(), "column"));
  }
  MarkedPairs pairs;
  for (Record record; reader.next(record);) {
    const Edge pair{names.find(record.cells[0]), names.find(record.cells[1])};
    const bool is_header =
        record.line == reader.sample().front().line && pair.from == no_node && pair.to == no_node;
    if (is_header && reader.sample().size() > 1) continue;
    if (pair.from == no_node || pair.to == no_node) {
      throw InputError("{}:{}: received {}, expected a node of the graph, such as {}", path.string(),
                       record.line, excerpt(record.cells[pair.from == no_node ? 0 : 1]), excerpt(names[0]));
    }
    (marks_link(reader, record) ? pairs.links : pairs.non_links).push_back(pair);
  }
  if (pairs.links.empty()) throw InputError("{} has no links, expected at least one", path.string());
  log.note(fmt::format("{}: {} and {}, {}", path.filename().string(),
                       counted(std::ssize(pairs.links), "link"),
                       counted(std::ssize(pairs.non_links), "unlinked pair"), reader.description()));
  return pairs;
}

}  // namespace horo
