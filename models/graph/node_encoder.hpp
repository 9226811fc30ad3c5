#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {

/// The links that one pass may see, as the encoder needs them.
struct SeenGraph {
  /// `links` has each link once, and `weights` one number for each, or none. `aggregation` is that option.
  SeenGraph(Index nodes, std::span<const Edge> links, std::span<const double> weights,
            const std::string& aggregation);

  /// Each node's links, or the sum of their weights in units of the mean weight.
  std::vector<double> degrees;
  SparseMatrix neighbours;
};

/// Runs the layers on each node's features, its degree and the numbers that are learned for it.
class NodeEncoder : public Layer {
 public:
  static std::vector<Option> options();

  /// `context.input` is the features, of which there may be none.
  NodeEncoder(const LayerContext& context, const Options& options, Index nodes);

  Tensor forward(const Tensor& x, const Pass& pass) override { return layers_->forward(x, pass); }
  /// What `forward` takes.
  Tensor inputs(const Tensor& features, const SeenGraph& graph) const;
  Sequential& layers() const { return *layers_; }
  /// Whether it can run on another graph.
  bool is_inductive() const { return !learned_.defined(); }

 private:
  bool adds_degree_;
  DType dtype_;
  Tensor learned_;
  Sequential* layers_;
};

}  // namespace horo
