#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/layers/sequential.hpp>

namespace horo {

/// The links that are visible to one forward pass, in the form that the encoder needs.
struct SeenGraph {
  /// `links` lists each link once, and `weights` is as long or empty. `aggregation` is model.aggregation.
  SeenGraph(Index nodes, std::span<const Edge> links, std::span<const double> weights,
            const std::string& aggregation);

  /// Each node's degree, or the sum of its links' weights in units of the mean weight.
  std::vector<double> degrees;
  SparseMatrix neighbours;
};

/// Runs the layers on each node's features, degree and learned inputs.
class NodeEncoder : public Layer {
 public:
  static std::vector<Option> options();

  /// `context.input` is the features, of which there may be none.
  NodeEncoder(const LayerContext& context, const Options& options, Index nodes);

  Tensor forward(const Tensor& x, const Pass& pass) override { return layers_->forward(x, pass); }
  /// Builds the input of `forward`.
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
