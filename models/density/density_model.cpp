#include <horo/framework/geometry/hyperbolic/bergman_ball.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/density/density_model.hpp>

namespace horo {
namespace {

constexpr Index points_per_batch = 4096;

}  // namespace

DensityModel::DensityModel(Options options, ModelContext context, Family family)
    : options_(std::move(options)), context_(std::move(context)), family_(family) {
  context_.manifold->require(Ability::fused_kernels, options_.where("type"));
  if (context_.manifold->learns_curvature()) {
    throw InputError(
        "geometry.learn_c: received true, expected false for the model {}: c says what the coordinates mean. "
        "`horo compare --vary geometry.c=...` tries several",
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

// The volume does not depend on the law, so any of the family will do.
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

Metrics DensityModel::single_law_scores() {
  if (test_points_.rows() == 0) return {};
  const FittedDistribution fit = fit_distribution(rows(data_->split.train), {}, {.family = family_});
  const auto law = isotropic_distribution(fit.centre, Tensor::scalar(fit.s), family_);
  return {{"test_single_law_log_likelihood", mean(law->log_density_in(coordinates_, test_points_)).item()}};
}

Samples DensityModel::read_other(const Options& data) const {
  return encoding_.read(data, Labels::ignored, {.dtype = DType::float64, .log = context_.data.log});
}

Metrics DensityModel::evaluate_on(const Options& data) {
  return prefixed("test_", scores(read_points(read_other(data))));
}

void DensityModel::apply(const Options& data, std::ostream& out) {
  const Samples samples = read_other(data);
  const Tensor points = read_points(samples);
  TableWriter table(out);
  for (Index first = 0; first < points.rows(); first += points_per_batch) {
    const Tensor some = slice(points, 0, first, std::min(points.rows(), first + points_per_batch));
    const Tensor densities = log_likelihoods(some);
    const std::optional<Tensor> chances = memberships(some);
    const std::vector<Index> likeliest = chances ? argmax(*chances) : std::vector<Index>();
    if (first == 0) {
      table.text("name");
      if (chances) table.text("component").numbered("p_", 1, chances->width());
      table.text("log_density").end_row();
    }
    for (Index row = 0; row < some.rows(); ++row) {
      table.text(samples.name(first + row));
      if (chances) table.text(std::to_string(likeliest[row] + 1)).numbers(*chances, row);
      table.number(densities.at(row)).end_row();
    }
  }
}

// In the columns of the training file, so that the draws can be read wherever that can.
void DensityModel::sample(Index count, Random& random, std::ostream& out) {
  const Manifold& manifold = *context_.manifold;
  TableWriter table(out);
  encoding_.schema.write_header(table);
  for (Index first = 0; first < count; first += points_per_batch) {
    const Tensor points = draw(std::min(points_per_batch, count - first), random);
    Tensor values = manifold.is_flat() ? points : manifold.to(coordinates_, points);
    if (manifold.is_flat() && coordinates_ == Coordinates::hyperboloid)
      values = concatenate({sqrt(time_excess_ + dot(points, points, Axis::keep)), points.on(nullptr)}, 1);
    for (Index row = 0; row < values.rows(); ++row) table.numbers(values, row).end_row();
  }
}

std::vector<Picture> DensityModel::pictures(const Embedding& points) {
  constexpr Index draws = 40'000;
  Scatter scatter{points, data_->samples.labels};
  std::string caption =
      scatter.labels.empty() ? "" : "Colours are the file's labels, which the fit never saw.";
  if (memberships(slice(points_, 0, 0, 1))) {
    const auto chances = [&](const Tensor& some) { return *memberships(some); };
    scatter.labels.clear();
    for (const Index component : argmax(in_batches(points_, chances, points_per_batch)))
      scatter.labels.push_back(std::to_string(component + 1));
    caption = "Colours mark each point's likeliest component.";
  }
  Random random(0, "contours");
  std::vector<Tensor> parts;
  for (Index first = 0; first < draws; first += points_per_batch)
    parts.push_back(draw(points_per_batch, random));
  scatter.density = {concatenate(parts, 0), [this](const Tensor& places) {
                       return in_batches(
                           places, [&](const Tensor& some) { return log_density(some); }, points_per_batch);
                     }};
  return {{"embedding", "The points and the fitted density", caption, std::move(scatter)}};
}

}  // namespace horo
