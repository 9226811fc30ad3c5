#pragma once

#include <horo/models/embedding/node_model.hpp>
#include <horo/models/pairs/graph_pairs.hpp>

namespace horo {

/// The base of models in which related nodes are near. It holds the trainer, initialises the points, and
/// places new nodes.
class PointModel : public NodeModel {
 public:
  /// `dim`, the initial layout, and the options of PairTraining.
  static std::vector<Option> common_options();

  void load_setup(const Archive& setup) override;
  std::map<std::string, double> automatic_options() const override;
  bool supports_data_parallel() const override { return true; }
  std::vector<std::string> warnings_about(const Metrics& scores) const override;
  /// Places the new nodes, and returns only their points.
  Embedding transform(const Options& source) override;
  std::unique_ptr<FittedLinkModel> link_predictor() const override;

 protected:
  /// `placing` sets how negatives are sampled when new nodes are placed.
  PointModel(const Options& options, const ModelContext& context, const PairSampling& placing);

  void start(Random& random);

  /// The points, as model.scorer compares them.
  PointSet scored_points() const { return PointSet(points(), trainer().nearness()); }
  const PairTraining& trainer() const { return *trainer_; }

 private:
  Tensor structured_start(Random& random) const;

  /// Set with the graph, which its settings may depend on.
  std::optional<PairTraining> trainer_;
  PairSampling placing_;
};

}  // namespace horo
