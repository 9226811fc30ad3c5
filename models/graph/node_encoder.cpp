#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/graph/node_encoder.hpp>

namespace horo {

namespace {

double weight_at(std::span<const double> weights, std::size_t link) {
  return weights.empty() ? 1 : weights[link];
}

std::vector<double> degrees_of(Index nodes, std::span<const Edge> links, std::span<const double> weights) {
  std::vector<double> degrees(nodes);
  for (std::size_t i = 0; i < links.size(); ++i) {
    degrees[links[i].from] += weight_at(weights, i);
    degrees[links[i].to] += weight_at(weights, i);
  }
  return degrees;
}

// Every node counts as its own neighbour, with weight 1.
SparseMatrix aggregation_matrix(const std::vector<double>& degrees, std::span<const Edge> links,
                                std::span<const double> weights, const std::string& aggregation) {
  const Index nodes = std::ssize(degrees);
  const bool is_alone = aggregation == "none";
  const bool is_mean = aggregation == "mean";
  std::vector<SparseMatrix::Entry> entries;
  entries.reserve(nodes + 2 * links.size());
  const auto add = [&](Index to, Index from, double weight) {
    entries.push_back(
        {to, from,
         weight / (is_mean ? 1 + degrees[to] : std::sqrt((1 + degrees[to]) * (1 + degrees[from])))});
  };
  for (Index node = 0; node < nodes; ++node) add(node, node, is_alone ? 1 + degrees[node] : 1);
  for (std::size_t i = 0; i < links.size() && !is_alone; ++i) {
    add(links[i].from, links[i].to, weight_at(weights, i));
    add(links[i].to, links[i].from, weight_at(weights, i));
  }
  return {nodes, nodes, entries};
}

}  // namespace

SeenGraph::SeenGraph(Index nodes, std::span<const Edge> links, std::span<const double> weights,
                     const std::string& aggregation)
    : degrees(degrees_of(nodes, links, weights)),
      neighbours(aggregation_matrix(degrees, links, weights, aggregation)) {}

std::vector<Option> NodeEncoder::options() {
  Option dim = dim_option("The dimension of layers that do not set their own.");
  dim.fallback = "16";
  return {
      layers_option("The layers, from a node's inputs to its point. To classify nodes, an mlr or linear head "
                    "is added unless they end in one."),
      dim,
      {"aggregation", type::choice({"mean", "symmetric", "none"}), "mean",
       "How a node and its neighbours are weighted: by their mean, as in HGCN; symmetrically, as in Kipf and "
       "Welling; or the node alone, as a features-only baseline."},
      {"degree", type::flag(), "false", "Whether ln(1 + degree) is one more input."},
      {"learned", type::integer(0, 4096), Option::unset,
       "The number of extra inputs learned for each node; if not set, 0 with features and dim without."},
  };
}

NodeEncoder::NodeEncoder(const LayerContext& context, const Options& options, Index nodes)
    : Layer(context), adds_degree_(options.flag("degree")), dtype_(context.dtype) {
  const Index features = context.input.dim;
  const Index learned = options.has("learned") ? options.integer("learned")
                        : features > 0         ? 0
                                               : context.default_dim;
  const Index width = features + learned + (adds_degree_ ? 1 : 0);
  if (width == 0)
    throw InputError("{}: received 0 for a graph without features, expected some inputs for each node",
                     options.where("learned"));
  require_memory_to_train(options.where("learned"), {nodes, learned}, context.dtype);
  if (learned > 0)
    learned_ =
        add_parameter("learned", Tensor::normal({nodes, learned}, 0.1, *context.random, context.dtype));
  LayerContext on_graph = context.taking({width});
  on_graph.on_graph = true;
  layers_ = &add_child("layers", std::make_unique<Sequential>(on_graph, options.sections("layers")));
}

Tensor NodeEncoder::inputs(const Tensor& features, const SeenGraph& graph) const {
  std::vector<Tensor> parts;
  if (features.width() > 0) parts.push_back(features);
  if (adds_degree_) parts.push_back(log1p(Tensor({std::ssize(graph.degrees), 1}, graph.degrees, dtype_)));
  if (learned_.defined()) parts.push_back(learned_);
  return parts.size() == 1 ? parts.front() : concatenate(parts, 1);
}

}  // namespace horo
