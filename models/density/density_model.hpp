#pragma once

#include <horo/framework/data/tables/point_dataset.hpp>
#include <horo/framework/distributions/fitting.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/model.hpp>

namespace horo {

/// The base of density models: reading, scores, predictions, sampling and the picture. Scores are
/// densities with respect to the Lebesgue measure of the file's coordinates, so they are comparable across
/// geometries and families.
class DensityModel : public Model {
 public:
  const Dataset& prepare(const Options& data) final;
  Archive save_setup() const final;
  void load_setup(const Archive& setup) final;

  Metrics validate() final { return prefixed("val_", scores(rows(data_->split.validation))); }
  Metrics evaluate() override;
  Baselines baselines() override;
  MetricDirections metric_directions() const override {
    return {{"bic", Direction::minimise}, {"log_likelihood", Direction::maximise}};
  }
  std::vector<std::string> headline_metrics() const final {
    return {"test_log_likelihood", "val_log_likelihood", "train_log_likelihood"};
  }
  Embedding embedding() final { return {data_->samples.all_names(), points_}; }
  std::vector<Picture> pictures(const Embedding& points) override;
  Metrics evaluate_on(const Options& data) final;
  Embedding transform(const Options& data) final;
  Frame predict(const Options& data) final;
  Frame draw(Index count, Random& random) final;

 protected:
  DensityModel(Options options, ModelContext context, Family family);

  /// `build` creates the parameters, and `start` then initialises them from the training points.
  virtual void build() = 0;
  virtual void start(const Tensor& training_points) = 0;
  /// Points are float64 here. The density is with respect to the family's volume measure.
  virtual Tensor log_density(const Tensor& points) = 0;
  virtual Tensor draw_points(Index count, Random& random) = 0;
  /// For a model with components: the probability of each, as [points, components].
  virtual std::optional<Tensor> memberships(const Tensor& /*points*/) { return std::nullopt; }

  const Options& options() const { return options_; }
  const ModelContext& context() const { return context_; }
  Index dim() const;
  /// A baseline: the mean test log-density of a single distribution fitted to the training points.
  Metrics single_distribution_scores();
  /// The term that converts a log-density on the volume measure to one on the file's coordinates.
  Tensor log_volume(const Tensor& points) const;

 private:
  Tensor rows(std::span<const Index> numbers) const { return gather_rows(points_, numbers); }
  Tensor read_points(const Samples& samples) const {
    return points_in(context_.manifold, samples, coordinates_);
  }
  Samples read_other(const Options& data) const;
  Tensor log_likelihoods(const Tensor& points);
  std::optional<Tensor> all_memberships(const Tensor& points);
  Metrics scores(const Tensor& points);

  Options options_;
  ModelContext context_;
  Family family_;
  TableEncoding encoding_;
  Coordinates coordinates_ = Coordinates::ball;
  double time_excess_ = 0;
  std::unique_ptr<PointDataset> data_;
  Tensor points_;
  Tensor test_points_;
};

void register_mixture(Registry& registry);
void register_flow(Registry& registry);

}  // namespace horo
