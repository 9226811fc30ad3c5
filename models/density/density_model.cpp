#include <horo/framework/geometry/hyperbolic/bergman_ball.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/gaussian.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/density/density_model.hpp>

namespace horo {
namespace {

constexpr Index points_per_batch = 4096;

// Numbered from 1.
std::vector<std::string> likeliest_components(const Tensor& memberships) {
  return picked(numbered_names("", 1, memberships.width()), argmax(memberships));
}

}  // namespace

DensityModel::DensityModel(Options options, ModelContext context, Family family)
    : options_(std::move(options)), context_(std::move(context)), family_(family) {
  context_.manifold->require(Ability::fused_kernels, options_.where("type"));
  if (context_.manifold->learns_curvature()) {
    throw InputError(
        "geometry.learn_c: received true, expected false for the model {}, since c defines what the "
        "coordinates mean; `horo compare --vary geometry.c=...` tries several values",
        options_.text("type"));
  }
}

const Dataset& DensityModel::prepare(const Options& data) {
  data_ = context_.read<PointDataset>(data, "points");
  encoding_ = data_->encoding;
  coordinates_ = data_->coordinates;
  time_excess_ = data_->time_excess;
  points_ = read_points(data_->samples);
  test_points_ = data_->test_samples ? read_points(*data_->test_samples) : rows(data_->split.test);
  if (family_ == Family::bergman) require_bergman_ball(options_.where("family"), *context_.manifold, dim());
  build();
  start(rows(data_->split.train));
  return *data_;
}

Archive DensityModel::save_setup() const {
  Archive setup = encoding_.save();
  setup.put_text("coordinates", coordinates_ == Coordinates::ball ? "ball" : "hyperboloid");
  setup.put_number("time_excess", time_excess_);
  return setup;
}

void DensityModel::load_setup(const Archive& setup) {
  encoding_ = TableEncoding::load(setup);
  time_excess_ = setup.number("time_excess");
  coordinates_ = setup.text("coordinates") == "ball" ? Coordinates::ball : Coordinates::hyperboloid;
  build();
}

Index DensityModel::dim() const {
  return std::ssize(encoding_.schema.feature_names()) - (coordinates_ == Coordinates::ball ? 0 : 1);
}

// The volume element depends only on the family, so any distribution of it will do.
Tensor DensityModel::log_volume(const Tensor& points) const {
  return isotropic_distribution(points, Tensor::scalar(static_cast<double>(dim())), family_)
      ->log_volume_in(coordinates_, points);
}

Tensor DensityModel::log_likelihoods(const Tensor& points) {
  return in_batches(
      points, [&](const Tensor& some) { return log_density(some) + log_volume(some); }, points_per_batch);
}

Metrics DensityModel::scores(const Tensor& points) {
  if (points.rows() == 0) return {};
  return {{"log_likelihood", mean(log_likelihoods(points)).item()}};
}

Metrics DensityModel::evaluate() {
  Metrics metrics = validate();
  metrics.merge(prefixed("train_", scores(rows(data_->split.train))));
  metrics.merge(prefixed("test_", scores(test_points_)));
  return metrics;
}

Baselines DensityModel::baselines() {
  const bool has_test = test_points_.rows() > 0;
  const Tensor scored = has_test ? test_points_ : rows(data_->split.validation);
  const auto in_coordinates = [&](const Tensor& points) {
    const Tensor values = context_.manifold->is_flat() ? points : context_.manifold->to(coordinates_, points);
    return slice(values.on(nullptr), 1, values.width() - dim(), values.width());
  };
  const std::optional<GaussianFit> gaussian =
      GaussianFit::of(in_coordinates(rows(data_->split.train)), dim());
  if (scored.rows() == 0 || !gaussian) return {};
  Baselines all{has_test ? "test_log_likelihood" : "val_log_likelihood",
                "row",
                {},
                {{"gaussian", "one Gaussian on the coordinates, with a full covariance", {}}},
                "Try a larger model, more train.epochs, or `horo compare`, which tries flat space"};
  all.model.add_mean(all.metric, log_likelihoods(scored).to_vector());
  all.methods[0].scores.add_mean(all.metric, gaussian->log_density(in_coordinates(scored)).to_vector());
  return all;
}

Metrics DensityModel::single_distribution_scores() {
  if (test_points_.rows() == 0) return {};
  const FittedDistribution fit = fit_distribution(rows(data_->split.train), {}, {.family = family_});
  const auto distribution = isotropic_distribution(fit.centre, Tensor::scalar(fit.s), family_);
  return {{"test_single_law_log_likelihood",
           mean(distribution->log_density_in(coordinates_, test_points_)).item()}};
}

Samples DensityModel::read_other(const Options& data) const {
  return encoding_.read(data, Labels::ignored, {.dtype = DType::float64, .log = context_.data.log});
}

Metrics DensityModel::evaluate_on(const Options& data) {
  return prefixed("test_", scores(read_points(read_other(data))));
}

Embedding DensityModel::transform(const Options& data) {
  const Samples samples = read_other(data);
  return {samples.all_names(), read_points(samples)};
}

std::optional<Tensor> DensityModel::all_memberships(const Tensor& points) {
  if (!memberships(slice(points, 0, 0, 1))) return std::nullopt;
  return in_batches(points, [&](const Tensor& some) { return *memberships(some); }, points_per_batch);
}

Frame DensityModel::predict(const Options& data) {
  const auto [names, points] = transform(data);
  Frame frame{.row_names = names};
  if (const std::optional<Tensor> probabilities = all_memberships(points))
    frame.add_texts("component", likeliest_components(*probabilities))
        .add_matrix(numbered_names("p_", 1, probabilities->width()), *probabilities);
  frame.add_numbers("log_density", log_likelihoods(points).to_vector());
  return frame;
}

// The draws have the training file's columns, so that they can be read in the same way.
Frame DensityModel::draw(Index count, Random& random) {
  const Manifold& manifold = *context_.manifold;
  const Tensor points =
      in_batches_of(count, points_per_batch, [&](Index size) { return draw_points(size, random); });
  Tensor values = manifold.is_flat() ? points : manifold.to(coordinates_, points);
  if (manifold.is_flat() && coordinates_ == Coordinates::hyperboloid)
    values = concatenate({sqrt(time_excess_ + dot(points, points, Axis::keep)), points.on(nullptr)}, 1);
  return encoding_.schema.decode(values);
}

std::vector<Picture> DensityModel::pictures(const Embedding& points) {
  constexpr Index draws = 40'000;
  Scatter scatter{points, data_->samples.labels};
  std::string caption =
      scatter.labels.empty() ? "" : "Colours are the file's labels, which the fit did not use.";
  if (const std::optional<Tensor> probabilities = all_memberships(points_)) {
    scatter.labels = likeliest_components(*probabilities);
    caption = "Colours mark each point's likeliest component.";
  }
  Random random(0, "contours");
  std::vector<Tensor> parts;
  for (Index first = 0; first < draws; first += points_per_batch)
    parts.push_back(draw_points(points_per_batch, random));
  scatter.density = {
      concatenate(parts, 0), [this](const Tensor& positions) {
        return in_batches(positions, [&](const Tensor& some) { return log_density(some); }, points_per_batch);
      }};
  return {{"embedding", "The points and the fitted density", caption, std::move(scatter)}};
}

}  // namespace horo
