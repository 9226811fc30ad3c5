#pragma once

#include <horo/models/model.hpp>

namespace horo {

/// What models that learn one point for each node have in common: the table of points is all of their state.
class PointModel : public Model {
 public:
  std::vector<Parameter> parameters() const override { return {{"points", points_}}; }

 protected:
  PointModel(Options options, ModelContext context)
      : options_(std::move(options)), context_(std::move(context)) {}

  const Options& options() const { return options_; }
  const ModelContext& context() const { return context_; }
  const Tensor& points() const { return points_; }

  void start_from(const Tensor& points) { points_ = points.track(); }
  /// Within `radius` of the origin along each axis.
  void start_at_random(Index nodes, double radius, Random& random) {
    start_from(context_.manifold->from_tangent(
        Tensor::uniform({nodes, options_.integer("dim")}, -radius, radius, random, context_.data.dtype)));
  }

 private:
  Options options_;
  ModelContext context_;
  Tensor points_;
};

}  // namespace horo
