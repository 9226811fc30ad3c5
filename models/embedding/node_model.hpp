#pragma once

#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/models/model.hpp>

namespace horo {

/// The base of models whose parameters are one point for each node. It holds the graph and the points.
class NodeModel : public Model {
 public:
  Archive save_setup() const override { return setup_; }
  void load_setup(const Archive& setup) override;
  std::vector<Parameter> parameters() const override { return {{"points", points_}}; }
  Embedding embedding() override { return {data_->graph.names.all(), points_}; }
  std::vector<std::string> display_names() const override { return data_->graph.names.display_names(); }
  std::string file_source() const override {
    return data_->graph.kind.is_hierarchy ? "hierarchy" : "network";
  }

 protected:
  /// The options have `dim`.
  NodeModel(Options options, ModelContext context)
      : options_(std::move(options)), context_(std::move(context)) {}

  /// `expected` names the sources that the model takes.
  void read_data(const Options& source, std::string_view expected);
  void start_at(const Tensor& points) { points_ = points.track(); }
  /// Within `radius` of the origin along each axis.
  Tensor random_points(double radius, Random& random) const;
  /// The graph with the edges in `source`. Throws unless they bring new nodes.
  Graph with_new_nodes(const Options& source) const;

  const Options& options() const { return options_; }
  const ModelContext& context() const { return context_; }
  /// After `load_setup`, it holds the training graph, its weights and node types, and the validation links.
  const GraphDataset& data() const { return *data_; }
  const Tensor& points() const { return points_; }
  /// The links that were held out; nothing for a run of release 0.1.0, which did not store them.
  std::optional<Adjacency> held_out_links() const;

 private:
  Options options_;
  ModelContext context_;
  std::unique_ptr<GraphDataset> data_;
  Archive setup_;
  Tensor points_;
};

}  // namespace horo
