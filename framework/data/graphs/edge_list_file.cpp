#include <utility>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/text_input.hpp>
#include <horo/framework/data/matrix_in_memory.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/formats/networks/readers.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

bool is_set(const Options& data, const char* key) { return data.has(key) && data.flag(key); }

// Numbers under unrelated headings, such as user_id and movie_id, may be counted apart.
void warn_of_two_kinds(const EdgeList& list, const Log& log) {
  const std::string from = lowercase(list.headings[0]);
  const std::string to = lowercase(list.headings[1]);
  const bool are_alike = from.substr(0, 3) == to.substr(0, 3) ||
                         std::ranges::any_of(split_at(from, "_ -."), [&](std::string_view word) {
                           return word.size() > 2 && to.find(word) != std::string::npos;
                         });
  if (from.size() < 3 || are_alike || is_node_heading(from) || is_node_heading(to) || is_parent_heading(to) ||
      !parse_integer(list.names[0]))
    return;
  std::vector<bool> starts(list.names.size());
  for (const Edge& edge : list.edges) starts[edge.from] = true;
  const auto shared = std::ranges::find_if(list.edges, [&](Edge edge) { return starts[edge.to]; });
  if (shared == list.edges.end()) return;
  log.warn(
      fmt::format("{} {} and {} {} are taken for one node; set data.bipartite to true if they are of two "
                  "kinds, or else to false",
                  list.headings[0], list.names[shared->to], list.headings[1], list.names[shared->to]));
}

void separate_sides(EdgeList& list) {
  const NodeNames names = std::exchange(list.names, {});
  const std::vector<std::string> display_names = names.display_names();
  const auto node_on = [&](const char* side, Node node) {
    const Node sided = list.names.add(side + names[node]);
    if (!display_names.empty()) list.names.set_display_name(sided, display_names[node]);
    return sided;
  };
  for (Edge& edge : list.edges) edge = {node_on("left:", edge.from), node_on("right:", edge.to)};
}

void add_reversed_edges(EdgeList& list) {
  for (std::size_t i = 0, count = list.edges.size(); i < count; ++i) {
    list.edges.push_back({list.edges[i].to, list.edges[i].from});
    if (!list.weights.empty()) list.weights.push_back(list.weights[i]);
  }
}

// A name of the file may be a display name of the run.
void number_after(EdgeList& list, NodeNames known) {
  if (known.size() == 0) return;
  const std::vector<std::string> display_names = list.names.display_names();
  std::vector<Node> numbers;
  for (const std::string& name : list.names.all()) {
    Node node = known.find_by_either_name(name);
    if (node == no_node)
      known.set_display_name(node = known.add(name),
                             display_names.empty() ? "" : display_names[numbers.size()]);
    numbers.push_back(node);
  }
  for (Edge& edge : list.edges) edge = {numbers[edge.from], numbers[edge.to]};
  list.names = std::move(known);
}

void report_reading(const GraphFile& file, const GraphRequest& request, const Log& log) {
  const EdgeList& list = file.list;
  std::vector<std::string> left_out;
  Index most_left_out = 0;
  for (const auto& [things, count] : file.left_out) {
    left_out.push_back(fmt::format("{} ({})", things, fmt::group_digits(count)));
    most_left_out += things.starts_with("values of") ? 0 : count;
  }
  if (list.edges.empty())
    throw InputError("{} has no edges, expected at least one{}{}", list.source,
                     left_out.empty() ? "" : "; left out: ", listed(left_out, 8));
  log.note(fmt::format("{}: {}{}", Path(list.source).filename().string(),
                       counted(std::ssize(list.edges), "edge"), file.description));
  std::ranges::for_each(file.notes, log.note);
  if (most_left_out > std::ssize(list.edges)) {
    log.warn(fmt::format("most of {} is left out: {}", list.source, listed(left_out, 8)));
  } else if (!left_out.empty()) {
    log.note("left out: " + listed(left_out, 8));
  }
  if (!list.lengths.empty() && !request.wants_lengths())
    log.note("the branches have lengths, which only the experiment distances uses");
  std::ranges::for_each(file.warnings, log.warn);
}

EdgeList finished(GraphFile file, const GraphRequest& request, const Log& log) {
  EdgeList& list = file.list;
  report_reading(file, request, log);
  if (file.is_undirected && request.wants_hierarchy())
    log.warn(fmt::format(
        "the edges of {} have no direction, and are taken to go from child to parent as they are listed",
        list.source));
  if (!request.data.has("bipartite") && !request.wants_hierarchy() && !request.wants_lengths())
    warn_of_two_kinds(list, log);
  if (is_set(request.data, "bipartite")) separate_sides(list);
  if (file.is_undirected && !request.wants_hierarchy() && is_set(request.data, "directed"))
    add_reversed_edges(list);
  if (list.format != "edges" && std::ranges::count(list.weights, 1.0) == std::ssize(list.weights) &&
      !request.format.is_released())
    list.weights.clear();
  number_after(list, request.known);
  warn_of_look_alikes("nodes", list.names.all(), log);
  for (const char* mark : {"NA", "NULL", "null", "NaN", "nan", "None", "N/A", "#N/A"}) {
    if (list.names.find(mark) != no_node)
      log.warn(fmt::format(
          "'{}' is taken for a node; if it means that there is none, leave those cells empty", mark));
  }
  return std::move(list);
}

EdgeList edges_from_memory(EdgeList list, const GraphRequest& request) {
  const Options& data = request.data;
  for (const std::string_view key : {"from", "to", request.weight_key()}) {
    if (!data.has(key) || (key == request.weight_key() && request.leaves_out_weights())) continue;
    throw InputError(
        "{}: received the column {} for a GraphInput, which has no columns; expected a Frame or a file",
        data.where(key), excerpt(data.text(key)));
  }
  list.source = memory_path;
  list.format.clear();
  if (request.leaves_out_weights()) list.weights.clear();
  if (is_set(data, "bipartite")) separate_sides(list);
  number_after(list, request.known);
  return list;
}

}  // namespace

std::vector<Option> edge_list_options(const std::string& path_help) {
  const std::vector<Option> columns{
      {"from", type::text(), Option::unset,
       "The column where edges start, by name or by number from 1. Detected if not set."},
      {"to", type::text(), Option::unset, "The column where edges end."},
      {"weight", type::text(), Option::unset,
       "The column or attribute of weights, or none. If not set: one named weight or count, or the third "
       "column of three without a header."},
      {"link", type::text(), Option::unset,
       "The column that is 1 for a link and 0 for a pair that is not linked, or none."},
      {"bipartite", type::flag(), Option::unset,
       "Whether the two ends are different kinds of node, which are then named left:NAME and right:NAME."},
      {"relation", type::list(type::text()), "[]",
       "The relations whose edges are used. If empty: is_a in an ontology, and all in triples."},
      {"levels", type::list(type::text()), "[]",
       "The columns of a table of lineages, from the most general. Detected if empty."},
      {"path_separator", type::text(), Option::unset,
       "What separates the levels of a path. Detected if not set."},
      {"list_separator", type::text(), Option::unset,
       "If a cell lists several nodes, such as all parents of one: the character between them."},
  };
  return std::vector<Option>{{"path", type::path(), Option::required, path_help}} +
         format_options(Contents::network) + columns + TextFormat::options();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the released signature
EdgeList read_edge_list(const Options& data, const Log& log, NodeNames known) {
  GraphRequest request{data, FileFormat::from(data), known};
  if (const auto* given = data.in_memory<EdgeList>("path")) return edges_from_memory(*given, request);
  if (std::optional<MatrixFile> matrix = matrix_in_memory(data, "path"))
    return finished(graph_of_matrix(std::move(*matrix), memory_path, request), request, log);
  if (data.text("path") != memory_path)
    return finished(read_graph_file(data.path("path"), request), request, log);
  TextInput frame = TextInput::of_setting(data, "path");
  static_cast<TextFormat&>(request.format) = frame.format;
  EdgeList list = finished(read_graph_text(frame.path, std::move(frame.bytes), request), request, log);
  list.format.clear();
  return list;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the released signature
EdgeList read_edge_list(const Path& path, const Options& data, const Log& log, NodeNames known) {
  const GraphRequest request{data, FileFormat::from(data), known};
  return finished(read_graph_file(path, request), request, log);
}

}  // namespace horo
