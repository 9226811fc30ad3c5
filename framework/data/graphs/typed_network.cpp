#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/node_values.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

struct TypedEdges {
  EdgeList list;
  std::vector<std::string> types;
};

std::string leading_letters(const std::string& name) {
  const auto is_letter = [](char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; };
  return {name.begin(), std::ranges::find_if(name, [&](char byte) {
            return !is_letter(byte) && static_cast<unsigned char>(byte) < 0x80;
          })};
}

TypedEdges read_one_list(const Options& data, const Log& log) {
  require_data_file(data, "path");
  TypedEdges read{read_edge_list(data, log), {}};
  const NodeNames& names = read.list.names;
  const bool by_prefix = data.text("node_types") == "prefix";
  if (by_prefix) {
    for (const std::string& name : names.all()) {
      const std::string letters = leading_letters(name);
      read.types.push_back(letters == name ? "" : letters);
    }
  } else {
    require_data_file(data, "node_types");
    read.types = read_node_values(TextInput::of_setting(data, "node_types"), "type", names, log);
  }
  if (const auto first = std::ranges::find(read.types, ""); first != read.types.end()) {
    throw InputError(
        "{}: received no type for {}, such as {}; expected {}", data.where("node_types"),
        counted(std::ranges::count(read.types, ""), "node"), excerpt(names[first - read.types.begin()]),
        by_prefix ? "ids such as p17 or paper:17, or data.node_types to name a file of `node, type` rows"
                  : "one for each");
  }
  if (const Index types = NodeTypes(read.types).size(); by_prefix && types > 20 && 5 * types > names.size()) {
    throw InputError(
        "{}: received {} different leading letters for {}, expected a few types; name a file of `node, type` "
        "rows",
        data.where("node_types"), types, counted(names.size(), "node"));
  }
  return read;
}

std::array<std::string, 2> required_types(const std::string& text, const std::string& where,
                                          const char* advice = "") {
  if (const auto types = two_types(text)) return *types;
  throw InputError("{}: received {}, expected two types, as in paper-author{}", where, excerpt(text), advice);
}

// The types of the two ends, swapped if headings such as author_id give them in the other order.
std::array<std::string, 2> types_of_ends(const EdgeList& list, std::array<std::string, 2> types) {
  const auto heads = [&](int end, int type) {
    return lowercase(list.headings.at(end)).starts_with(lowercase(types.at(type)));
  };
  if ((heads(0, 1) || heads(1, 0)) && !(heads(0, 0) && heads(1, 1))) std::swap(types[0], types[1]);
  return types;
}

// The ids of different types may collide, so each node is named type:id.
TypedEdges read_relations(const Options& data, const Log& log) {
  const std::vector<std::string> files = data.texts("relations");
  const std::vector<std::string> given = data.texts("relation_types");
  if (!given.empty() && given.size() != files.size())
    throw InputError("{}: received {}, expected one for each of {}", data.where("relation_types"),
                     given.size(), counted(std::ssize(files), "file"));
  if (data.text("node_types") != "prefix")
    throw InputError("{}: received both it and data.relations, expected one, since relations give the types",
                     data.where("node_types"));
  TypedEdges all{{listed(files, 3), {}, {}, {}}, {}};
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto named =
        required_types(given.empty() ? types_in_name(files[i]) : given[i], data.where("relations"),
                       "; data.relation_types gives them for each file");
    const EdgeList list = read_edge_list(files[i], data, log);
    const auto [from, to] = types_of_ends(list, named);
    log.note(fmt::format("those edges go from the type {} to the type {}", from, to));
    const auto typed = [&](const std::string& type, Node node) {
      const Node number = all.list.names.add(type + ":" + list.names[node]);
      if (number == std::ssize(all.types)) all.types.push_back(type);
      return number;
    };
    for (const Edge& edge : list.edges)
      all.list.edges.push_back({typed(from, edge.from), typed(to, edge.to)});
    all.list.weights.insert(all.list.weights.end(), list.weights.begin(), list.weights.end());
  }
  return all;
}

void hold_out_by_relation(GraphDataset& dataset, const Options& data, const DataContext& context) {
  const Graph& graph = dataset.graph;
  const NodeTypes& types = dataset.types;
  std::vector<Edge> links = graph.links();
  LinkSplit all;
  if (data.has("test_path")) {
    require_data_file(data, "test_path");
    all.test = take_test_links(dataset, links, data.path("test_path"), context.log,
                               data.has("holdout_relation") ? data.text("holdout_relation") : "");
  }
  const double test = data.has("test_path") ? 0 : data.number("holdout");
  const auto fractions = HeldOutFractions::from(data, test, test / 4);
  std::optional<NodeTypes::Relation> only;
  if (data.has("holdout_relation")) {
    const std::string where = data.where("holdout_relation");
    const auto [a, b] = required_types(data.text("holdout_relation"), where);
    only = std::minmax({types.find(a, where), types.find(b, where)});
    if (!types.by_relation(links).contains(*only))
      throw InputError("{}: received {}-{}, expected two types that edges join", where, a, b);
  }
  // Edges that are never held out enter the forest first, so that more of the others can be held out.
  std::vector<Edge> staying;
  std::ranges::copy_if(links, std::back_inserter(staying),
                       [&](Edge edge) { return only && types.relation_of(edge) != *only; });
  Random random(context.seed, "split");
  const Adjacency kept = spanning_forest(graph.nodes(), staying, links, random);
  for (const auto& [relation, edges] : types.by_relation(links)) {
    const LinkSplit part = split_fractions(
        edges, kept, only && relation != *only ? HeldOutFractions{0, 0} : fractions, random,
        fmt::format("the other {} links hold the graph together", types.name_of(relation)), context.log);
    for (auto member : {&LinkSplit::train, &LinkSplit::validation, &LinkSplit::test})
      std::ranges::copy(part.*member, std::back_inserter(all.*member));
  }
  adopt_split(dataset, std::move(all), context.log);
}

std::unique_ptr<Dataset> load_typed_network(const Options& data, const DataContext& context) {
  if (data.has("path") != data.texts("relations").empty())
    throw InputError("{}: received {} of data.path and data.relations, expected one", data.where(),
                     data.has("path") ? "both" : "neither");
  TypedEdges read = data.has("path") ? read_one_list(data, context.log) : read_relations(data, context.log);
  if (!read.list.weights.empty())
    context.log.warn("walks do not use the weights of edges; data.weight=none leaves them out");
  auto dataset = std::make_unique<GraphDataset>();
  build_graph(*dataset, std::move(read.list), {}, context.log);
  const NodeTypes& types = dataset->types = NodeTypes(read.types);
  dataset->digest = Digest().add(dataset->digest).add(read.types).hex();
  dataset->labels = std::move(read.types);
  std::vector<std::string> counts;
  counts.reserve(types.size());
  for (Index type = 0; type < types.size(); ++type)
    counts.push_back(
        fmt::format("{} {}", fmt::group_digits(types.members(type).size()), types.names()[type]));
  context.log.note(fmt::format("{}: {}", counted(types.size(), "type"), listed(counts, 10)));
  warn_of_look_alikes("types", types.names(), context.log);
  hold_out_by_relation(*dataset, data, context);
  return dataset;
}

}  // namespace

void register_typed_network(Registry& registry) {
  std::vector<Option> of_file = edge_list_options("An edge list whose nodes have types.");
  of_file.front().fallback = Option::unset;
  const std::vector<Option> own{
      {"node_types", type::path_or("prefix"), "prefix",
       "A file of `node, type` rows, or prefix for the leading letters of each id."},
      {"relations", type::list(type::path()), "[]",
       "In place of path: one edge list for each relation. A node is then named type:id."},
      {"relation_types", type::list(type::text()), "[]",
       "The types of each list's two columns, such as paper-author. If not set, they come from file names "
       "such as paper_author.txt."},
      {"holdout", type::fraction(), "0.2",
       "The fraction of each relation's links held out for the final score; 0 for none."},
      {"holdout_relation", type::text(), Option::unset,
       "Hold out links of this relation alone, such as paper-author. It also gives the types of bare ids in "
       "test_path."},
      {"validation", type::fraction(), Option::unset,
       "The fraction held out for choosing when to stop; a quarter of the test fraction if not set."},
      {"test_path", type::path(), Option::unset,
       "In place of holdout: a file of `node, node` test links, or of `node, node, 1 or 0`. Training never "
       "sees its links."},
  };
  registry.add<DataKind>("typed_network",
                         "A heterogeneous network: an undirected graph whose nodes have types.",
                         of_file + own, load_typed_network);
}

}  // namespace horo
