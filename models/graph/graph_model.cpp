#include <horo/framework/analysis/statistics.hpp>
#include <horo/models/common/class_loss.hpp>
#include <horo/models/common/graph_picture.hpp>
#include <horo/models/graph/graph_model.hpp>

namespace horo {

GraphModel::Links::Links(const GraphDataset& data) {
  const std::vector<Edge> pairs = data.graph.pairs.edges();
  const double unit = data.weights.empty() ? 1 : mean_of(data.weights);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].from > pairs[i].to) continue;
    edges.push_back(pairs[i]);
    if (!data.weights.empty()) weights.push_back(data.weights[i] / unit);
  }
}

const Dataset& GraphModel::prepare(const Options& source) {
  data_ = context().read<AttributedGraph>(source, "an attributed_graph");
  encoding_ = data_->encoding;
  const Links& all = links_.emplace(*data_);
  seen_ = seen_graph(data_->graph.nodes(), all.edges, all.weights);
  build(data_->graph.nodes());
  return *data_;
}

Archive GraphModel::save_setup() const {
  Archive setup = encoding_.save();
  setup.put_number("nodes", static_cast<double>(data_->graph.nodes()));
  return setup;
}

void GraphModel::load_setup(const Archive& setup) {
  encoding_ = TableEncoding::load(setup);
  build(setup.integer("nodes"));
}

void GraphModel::build(Index nodes) {
  const LayerContext first =
      layer_context({std::ssize(encoding_.schema.feature_names())}, std::ssize(encoding_.classes));
  encoder_ = own("encoder", std::make_unique<NodeEncoder>(first, options(), nodes));
  complete(encoder_->layers());
}

Tensor GraphModel::encode(const Tensor& features, const SeenGraph& graph, Random* random,
                          Index left_out) const {
  Sequential& layers = encoder_->layers();
  return layers.forward_through(layers.size() - left_out, encoder_->inputs(features, graph),
                                {random, &graph.neighbours});
}

AttributedGraph GraphModel::read_other(const Options& source, GraphTest test) const {
  if (!encoder_->is_inductive()) {
    throw InputError(
        "{}: received another graph, but this run has learned inputs for its own nodes; train with "
        "data.features, or with model.degree=true, and with model.learned=0",
        source.where("path"));
  }
  return read_other_graph(source, encoding_, test, context().data);
}

Tensor GraphModel::encode_other(const AttributedGraph& other, Index left_out) const {
  const Links all(other);
  return encode(other.features, seen_graph(other.graph.nodes(), all.edges, all.weights), nullptr, left_out);
}

void GraphModel::take_only_step(Epoch& epoch, Index examples, const std::function<Tensor()>& loss) {
  const double mean_loss = epoch.take_step(
      examples, Epoch::Loss::mean, [&](Index, Index, const Pass&) { return loss(); },
      epoch.schedule_factor(0.5));
  epoch.report(examples, static_cast<double>(examples) * mean_loss, 1);
}

std::vector<Picture> GraphModel::pictures(const Embedding& points) { return {graph_picture(*data_, points)}; }

void register_graph_model(Registry& registry) {
  const std::vector<Option> task{{"task", type::choice({"links", "nodes"}), "links",
                                  "Whether to predict links, or the labels of nodes."}};
  const std::vector<Option> for_nodes{
      {"loss", type::component(LossKind::name), "cross_entropy", "For nodes: the training loss."}};
  registry.add<ModelKind>(
      "graph", "Graph convolution. Each epoch is one step on the whole graph, whatever train.batch_size is.",
      task + NodeEncoder::options() + link_prediction_options() + for_nodes,
      [](const Options& options, const ModelContext& context) {
        return options.text("task") == "links" ? make_link_prediction(options, context)
                                               : make_node_classification(options, context.needing_labels());
      });
}

}  // namespace horo
