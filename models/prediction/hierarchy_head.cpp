#include <cmath>

#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/prediction/hierarchy_head.hpp>

namespace horo {
namespace {

// A node is named by its whole path, since two branches may each have an `other`.
EdgeList edges_of_paths(const std::vector<std::string>& paths, std::string_view separator) {
  EdgeList list{.source = "the labels", .names = NodeNames(paths), .edges = {}, .weights = {}};
  for (const std::string& label : paths) {
    std::string path;
    for (const std::string_view level : split_on(label, separator)) {
      const std::string parent = path;
      path.append(path.empty() ? "" : separator).append(level);
      if (!parent.empty()) list.add(path, parent);
    }
  }
  return list;
}

Tensor starting_prototypes(const LayerContext& context, const LabelHierarchy& hierarchy) {
  const Tensor steps =
      Tensor::normal({hierarchy.nodes(), context.input.dim}, 1, *context.random, DType::float64);
  std::vector<Index> nodes;
  std::vector<Index> owners;
  for (Index label = 0; label < hierarchy.classes(); ++label) {
    for (const LabelHierarchy::Ancestor& ancestor : hierarchy.ancestors(label)) {
      nodes.push_back(ancestor.node);
      owners.push_back(label);
    }
  }
  const Tensor sums = sum_rows(gather_rows(steps, nodes), owners, hierarchy.classes());
  const Tensor centred = sums - mean(sums, 0);
  return centred / sqrt(mean(dot(centred, centred)));
}

}  // namespace

std::optional<LabelHierarchy> read_label_hierarchy(const TableEncoding& encoding, const Options& source,
                                                   const ModelContext& context) {
  const bool has_file = source.has("hierarchy");
  if (!has_file && encoding.level_separator.empty()) return std::nullopt;
  EdgeList list = has_file ? read_edge_list(source.path("hierarchy"),
                                            context.registry->parse<DataKind>("{type: hierarchy, path: .}"),
                                            context.data.log)
                           : edges_of_paths(encoding.classes, encoding.level_separator);
  const std::string where = source.where(has_file ? "hierarchy" : "level_separator");
  if (list.edges.empty())
    throw InputError("{}: received labels of one level, such as {}, expected paths", where,
                     excerpt(encoding.classes.front()));
  const Graph graph = Graph::from(std::move(list), {.is_hierarchy = true, .directed = true}, {});
  std::vector<Node> nodes;
  for (const std::string& label : encoding.classes) {
    if (nodes.emplace_back(graph.names.find_by_either_name(label)) != no_node) continue;
    throw InputError(
        "{}: received a hierarchy without the class {}, expected a node for each class; it has {}.{}", where,
        excerpt(label), listed(graph.names.all(), 6), suggestion(label, graph.names.all()));
  }
  if (std::ranges::all_of(nodes, [&](Node node) { return graph.parents.degree(node) == 0; }))
    throw InputError(
        "{}: received a hierarchy in which no class has a parent, expected `child, parent` rows, or a header "
        "that says `parent, child`",
        where);
  context.data.log.note("the hierarchy of the labels has " + graph.description());
  return LabelHierarchy(graph.parents, nodes);
}

HierarchyHead::HierarchyHead(const LayerContext& context, const LabelHierarchy& hierarchy)
    : PrototypeScores(context, starting_prototypes(context, hierarchy)), hierarchy_(hierarchy) {}

Tensor HierarchyHead::distortion(const Pass& pass) const {
  constexpr Index pairs = 128;
  const Index classes = hierarchy_.classes();
  Random random(pass.batch_seed());
  std::vector<Index> firsts;
  std::vector<Index> seconds;
  std::vector<double> wanted;
  for (Index pair = 0; pair < pairs; ++pair) {
    firsts.push_back(random.below(classes));
    seconds.push_back((firsts.back() + 1 + random.below(classes - 1)) % classes);
    wanted.push_back(
        static_cast<double>(std::max<Index>(hierarchy_.distance(firsts.back(), seconds.back()), 1)));
  }
  const Tensor distances = prototypes().manifold()->distance(gather_rows(prototypes(), firsts),
                                                             gather_rows(prototypes(), seconds));
  const Tensor ratios = distances / Tensor({pairs}, wanted, distances.dtype());
  return 1 - square(mean(ratios)) / mean(square(ratios));
}

}  // namespace horo
