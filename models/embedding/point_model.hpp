#pragma once

#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/models/model.hpp>
#include <horo/models/pairs/graph_pairs.hpp>

namespace horo {

/// The base of models that learn one point for each node. It holds the graph, the points and the trainer,
/// initialises the points, and places new nodes.
class PointModel : public Model {
 public:
  /// `dim`, the initial layout, and the options of PairTraining.
  static std::vector<Option> common_options();

  Archive save_setup() const override { return setup_; }
  void load_setup(const Archive& setup) override;
  std::vector<Parameter> parameters() const override { return {{"points", points_}}; }
  bool supports_data_parallel() const override { return true; }
  Embedding embedding() override { return {data_->graph.names.all(), points_}; }
  std::vector<std::string> display_names() const override { return data_->graph.names.display_names(); }
  std::vector<std::string> warnings_about(const Metrics& scores) const override;
  std::string file_source() const override {
    return data_->graph.kind.is_hierarchy ? "hierarchy" : "network";
  }
  /// Places the new nodes, and returns only their points.
  Embedding transform(const Options& source) override;

 protected:
  /// `placing` sets how negatives are sampled when new nodes are placed.
  PointModel(Options options, ModelContext context, const PairSampling& placing);

  /// `expected` names the sources that the model takes.
  void read_data(const Options& source, std::string_view expected);
  void start(Random& random);

  const Options& options() const { return options_; }
  const ModelContext& context() const { return context_; }
  /// After `load_setup`, it holds only the training graph and its node types.
  const GraphDataset& data() const { return *data_; }
  const Tensor& points() const { return points_; }
  /// The points, as model.scorer compares them.
  PointSet scored_points() const { return PointSet(points_, trainer_.nearness()); }
  /// The links that were held out; nothing for a run of release 0.1.0, which did not store them.
  std::optional<Adjacency> held_out_links() const;
  const PairTraining& trainer() const { return trainer_; }

 private:
  Tensor random_start(double radius, Random& random) const;
  Tensor structured_start(Random& random) const;

  Options options_;
  ModelContext context_;
  PairTraining trainer_;
  PairSampling placing_;
  std::unique_ptr<GraphDataset> data_;
  Archive setup_;
  Tensor points_;
};

}  // namespace horo
