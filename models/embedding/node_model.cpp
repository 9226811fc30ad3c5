#include <algorithm>

#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/models/embedding/node_model.hpp>

namespace horo {

void NodeModel::read_data(const Options& source, std::string_view expected) {
  data_ = context_.read<GraphDataset>(source, expected);
  require_memory_to_train(options_.where("dim"), {data_->graph.nodes(), options_.integer("dim")},
                          context_.data.dtype);
  setup_ = data_->graph.save();
  setup_.put("held_out", edges_as_tensor(data_->validation.with(data_->test).with(data_->implied)));
  setup_.put("validation", edges_as_tensor(data_->validation));
  setup_.put("implied", edges_as_tensor(data_->implied));
  setup_.put("weights", Tensor({std::ssize(data_->weights)}, data_->weights));
  setup_.put_number("holds_out_edges", data_->holds_out_edges ? 1 : 0);
  if (data_->types.size() > 0) setup_.put_all("types.", data_->types.save());
}

void NodeModel::load_setup(const Archive& setup) {
  setup_ = setup;
  data_ = std::make_unique<GraphDataset>();
  data_->graph = Graph::load(setup);
  if (const Archive types = setup.under("types."); !types.empty()) data_->types = NodeTypes::load(types);
  // Release 0.1.0 stored none of these.
  if (setup.has("validation")) {
    data_->validation = edges_in_tensor(setup.tensor("validation"), data_->graph.nodes());
    data_->implied = edges_in_tensor(setup.tensor("implied"), data_->graph.nodes());
    data_->weights = setup.tensor("weights").to_vector();
    data_->holds_out_edges = setup.integer("holds_out_edges") != 0;
  }
  Random random(0);
  start_at(random_points(0, random));
}

std::optional<Adjacency> NodeModel::held_out_links() const {
  return setup_.has("held_out")
             ? std::optional(edges_in_tensor(setup_.tensor("held_out"), data_->graph.nodes()))
             : std::nullopt;
}

Tensor NodeModel::random_points(double radius, Random& random) const {
  return context_.manifold->from_tangent(Tensor::uniform({data_->graph.nodes(), options_.integer("dim")},
                                                         -radius, radius, random, context_.data.dtype));
}

Graph NodeModel::with_new_nodes(const Options& source) const {
  const Graph& graph = data_->graph;
  EdgeList list = read_edge_list(source, context_.data.log, graph.names);
  if (list.names.size() == graph.nodes())
    throw InputError("{} has only nodes that the run was trained on, expected edges of new ones",
                     source.text("path"));
  GraphKind kind = graph.kind;
  if (source.has("reverse") && source.flag("reverse")) {
    for (Edge& edge : list.edges) std::swap(edge.from, edge.to);
  }
  kind.reversed = false;
  std::ranges::copy(kind.is_hierarchy ? graph.parents.edges() : graph.links(),
                    std::back_inserter(list.edges));
  return Graph::from(std::move(list), kind, context_.data.log);
}

}  // namespace horo
