#pragma once

#include <optional>

#include <horo/framework/data/graphs/attributed_graph.hpp>
#include <horo/models/common/network_model.hpp>
#include <horo/models/graph/node_encoder.hpp>

namespace horo {

/// The base of link prediction and node classification: a network that runs on a whole graph at once.
class GraphModel : public NetworkModel {
 public:
  const Dataset& prepare(const Options& source) override;
  Archive save_setup() const override;
  void load_setup(const Archive& setup) override;
  std::vector<Picture> pictures(const Embedding& points) override;
  std::string file_source() const override { return "attributed_graph"; }
  std::vector<std::string> display_names() const override { return data_->graph.names.display_names(); }

 protected:
  /// A graph's links, each listed once, and their weights divided by the mean (empty if unweighted).
  struct Links {
    explicit Links(const GraphDataset& data);
    std::vector<Edge> edges;
    std::vector<double> weights;
  };

  GraphModel(const Options& options, const ModelContext& context)
      : NetworkModel(options, context, options.integer("dim")) {}

  /// Appends the task's head to the layers.
  virtual void complete(Sequential& layers) = 0;

  SeenGraph seen_graph(Index nodes, std::span<const Edge> links, std::span<const double> weights) const {
    return {nodes, links, weights, options().text("aggregation")};
  }
  /// Each node's output from all but the last `left_out` layers. `random` is null except in training.
  Tensor encode(const Tensor& features, const SeenGraph& graph, Random* random, Index left_out = 0) const;
  /// The same with the run's own features and training links.
  Tensor encode_own(Random* random = nullptr, Index left_out = 0) const {
    return encode(data_->features, *seen_, random, left_out);
  }
  /// The same for a graph from other files.
  Tensor encode_other(const AttributedGraph& other, Index left_out = 0) const;
  AttributedGraph read_other(const Options& source, GraphTest test = GraphTest::none) const;
  /// One optimizer step, which is a whole epoch.
  static void take_only_step(Epoch& epoch, Index examples, const std::function<Tensor()>& loss);

  const AttributedGraph& data() const { return *data_; }
  const Links& links() const { return *links_; }
  const TableEncoding& encoding() const { return encoding_; }

 private:
  void build(Index nodes);

  TableEncoding encoding_;
  std::unique_ptr<AttributedGraph> data_;
  std::optional<Links> links_;
  std::optional<SeenGraph> seen_;
  NodeEncoder* encoder_ = nullptr;
};

std::vector<Option> link_prediction_options();
std::unique_ptr<Model> make_link_prediction(const Options& options, const ModelContext& context);
std::unique_ptr<Model> make_node_classification(const Options& options, const ModelContext& context);

/// The model `graph`.
void register_graph_model(Registry& registry);

}  // namespace horo
