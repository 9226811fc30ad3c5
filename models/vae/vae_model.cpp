#include <horo/framework/metrics/label_scores.hpp>
#include <horo/framework/metrics/neighbour_scores.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/vae/vae_model.hpp>

namespace horo {

std::vector<Option> VaeModel::common_options() {
  const OptionType layers = type::list(type::component(LayerKind::name));
  const std::vector<Option> own{
      {"encoder", layers, "[linear, relu]", "The layers from a row to the features that give its posterior."},
      {"decoder", layers, "[log_map, linear, relu]",
       "The layers from a latent point to the features that give a row. The first takes points, as log_map "
       "and gyroplanes do."},
      {"width", type::integer(1), "256", "The dimension of layers that do not set their own."},
      {"beta", type::non_negative(), "1",
       "The weight of the KL in training. The reported scores always use 1."},
      {"warm_up", type::non_negative(), "0", "The epochs over which that weight rises from 0."},
      {"importance_samples", type::integer(1, 10'000), "100",
       "The number of importance samples for each row in test_log_likelihood."},
  };
  return Latent::options() + own;
}

VaeModel::VaeModel(const Options& options, const ModelContext& context)
    : TableModel(options, context.taking_sparse_rows(), options.integer("width"), Start::fan_in) {}

void VaeModel::train(Epoch& epoch) {
  const Training& training = epoch.training();
  const std::vector<Index>& rows = data().split.train;
  const double warm_up_examples = options().number("warm_up") * static_cast<double>(rows.size());
  epoch.train_on_batches(std::ssize(rows), [&](std::span<const Index> batch, const Pass& pass) {
    const double kl_warm_up =
        std::min(1.0, static_cast<double>(training.examples_done + 1) / warm_up_examples);
    const Terms terms = terms_of(data().samples.matrix().gather(picked(rows, batch)), pass, *pass.random);
    return mean(options().number("beta") * kl_warm_up * terms.kl - terms.reconstruction);
  });
}

Metrics VaeModel::validate() {
  return prefixed("val_", bounds(samples_at(data().split.validation).matrix()));
}

MetricDirections VaeModel::metric_directions() const {
  return {{"kl", Direction::minimise},
          {"elbo", Direction::maximise},
          {"reconstruction", Direction::maximise},
          {"log_likelihood", Direction::maximise},
          {"accuracy", Direction::maximise},
          {"distance_correlation", Direction::maximise}};
}

Metrics VaeModel::evaluate() {
  const Split& split = data().split;
  const Samples test = test_samples();
  test_scores_ = scores(test);
  Metrics of_test = test_scores_.metrics;
  Metrics metrics = validate();
  if (of_test.empty()) {
    metrics.merge(prefixed("train_", bounds(samples_at(split.train).matrix())));
    return metrics;
  }
  const Tensor test_centres = centres_of(test.matrix(), indices(test.rows()));
  if (!test.labels.empty()) {
    of_test["knn_accuracy"] = neighbour_accuracy(
        {centres_of(data().samples.matrix(), split.train), picked(data().samples.labels, split.train)},
        {test_centres, test.labels});
  }
  if (data().true_distance)
    of_test["distance_correlation"] = distance_correlation(test_centres, split.test, data().true_distance);
  metrics.merge(prefixed("test_", of_test));
  return metrics;
}

// The ELBO is only a bound, so the estimate of the likelihood decides.
Baselines VaeModel::baselines() {
  const bool has_test = !test_scores_.metrics.empty();
  const std::string prefix = has_test ? "test_" : "val_";
  const Samples scored = has_test ? test_samples() : samples_at(data().split.validation);
  if (scored.rows() == 0) return {};
  Baselines all{prefix + "log_likelihood", "row", prefixed(prefix, has_test ? test_scores_ : scores(scored)),
                plain_densities(data().samples.matrix().subset(data().split.train), scored.matrix()),
                "Try a larger model.dim or more train.epochs; a few latent dimensions cannot hold all the "
                "correlations of many columns"};
  if (all.methods.empty())
    context().data.log.note(
        "no plain method is scored: some columns follow from others, so a Gaussian's likelihood has no "
        "bound");
  for (Baseline& method : all.methods) {
    // With the exact posterior, the bound is the likelihood.
    method.scores.metrics["elbo"] = method.scores.metrics.at("log_likelihood");
    method.scores = prefixed(prefix, method.scores);
  }
  return all;
}

std::vector<std::string> VaeModel::warnings_about(const Metrics& scores) const {
  // The KL bounds the information that a code has about its row, and two equal clusters need ln 2.
  constexpr double least_kl = 0.1;
  for (const char* name : {"test_kl", "val_kl", "train_kl"}) {
    if (!scores.contains(name) || scores.at(name) >= least_kl) continue;
    return {
        fmt::format("the latent space has collapsed: {} is {:.2g}, so the points say nothing about their "
                    "rows; try a lower model.beta, a longer model.warm_up or more epochs",
                    name, scores.at(name))};
  }
  return {};
}

Metrics VaeModel::evaluate_on(const Options& source) {
  const Samples samples = read_new(source);
  warn_before_scoring(samples);
  return prefixed("test_", scores(samples).metrics);
}

Embedding VaeModel::transform(const Options& source) { return embedding_of(read_new(source)); }

Frame VaeModel::predict(const Options& source) {
  const Samples samples = read_new(source);
  const Tensor columns = in_batches(samples.matrix(), [&](const Tensor& rows) {
    const Tensor encoded = encoder_->forward(encoder_input(rows), {});
    return concatenate({ambient_values(latent_->forward(encoded, {})), latent_->uncertainty(encoded)}, 1);
  });
  const std::vector<std::string> names = latent_->uncertainty_names();
  std::vector<std::string> headings = coordinate_names(
      latent_->output().manifold.get(), latent_->output().dim, columns.width() - std::ssize(names));
  headings.insert(headings.end(), names.begin(), names.end());
  Frame frame{.row_names = samples.all_names()};
  frame.add_matrix(headings, columns);
  return frame;
}

void VaeModel::build() {
  encoder_ = own("encoder",
                 std::make_unique<Sequential>(layer_context(rows_of_table()), options().sections("encoder")));
  latent_ = own("latent", std::make_unique<Latent>(layer_context(encoder_->output()), options()));
  decoder_ = own("decoder", std::make_unique<Sequential>(layer_context(latent_->output()),
                                                         options().sections("decoder")));
  build_likelihood(layer_context(decoder_->output()));
}

std::unique_ptr<Distribution> VaeModel::posterior_of(const Tensor& rows, const Pass& pass) {
  return latent_->posterior(encoder_->forward(encoder_input(rows), pass), pass);
}

Tensor VaeModel::centres_of(const FeatureMatrix& features, std::span<const Index> rows) {
  return in_batches(features, rows, [&](const Tensor& batch) { return posterior_of(batch, {})->centre(); });
}

Embedding VaeModel::embedding_of(const Samples& samples) {
  return {samples.all_names(), centres_of(samples.matrix(), indices(samples.rows()))};
}

VaeModel::Terms VaeModel::terms_of(const Tensor& rows, const Pass& pass, Random& random) {
  const auto posterior = posterior_of(rows, pass);
  const Tensor offsets = posterior->sample_offsets(posterior->batch_shape(), random);
  const Tensor points = posterior->point_at(offsets);
  return {log_density(decoder_->forward(points, pass), rows, pass), latent_->kl(*posterior, offsets, points)};
}

// Every call uses the same draws, so that a score changes only if the model does.
Metrics VaeModel::bounds(const FeatureMatrix& features) {
  if (features.rows() == 0) return {};
  Random random(context().data.seed, "bounds");
  const Tensor both = in_batches(features, [&](const Tensor& rows) {
    const Terms terms = terms_of(rows, {}, random);
    return concatenate({as_column(terms.reconstruction), as_column(terms.kl)}, 1);
  });
  const Tensor means = mean(cast(both, DType::float64), 0);
  return {{"reconstruction", means.at(0)}, {"kl", means.at(1)}, {"elbo", means.at(0) - means.at(1)}};
}

// Burda et al. 2016. The prior and the posterior use the same volume measure, which therefore cancels.
Tensor VaeModel::importance_weighted(const Tensor& rows, Random& random) {
  const Index draws = options().integer("importance_samples");
  const auto posterior = posterior_of(rows, {});
  const Tensor offsets = posterior->sample_offsets(draws, random);
  const Tensor points = posterior->point_at(offsets);
  const Shape flat{draws * rows.rows()};
  const Tensor decoded = decoder_->forward(reshape(points, flat.appended(points.width())), {});
  const Tensor repeated =
      reshape(broadcast_to(rows, {draws, rows.rows(), rows.width()}), flat.appended(rows.width()));
  const Tensor weights = reshape(log_density(decoded, repeated, {}), {draws, rows.rows()}) +
                         latent_->log_ratio(*posterior, offsets, points);
  return logsumexp(cast(weights, DType::float64), 0) - std::log(draws);
}

ItemScores VaeModel::scores(const Samples& samples) {
  const Index decoded_at_once = std::clamp<Index>((1 << 22) / samples.matrix().width(), 1, 1024);
  ItemScores all{bounds(samples.matrix())};
  if (all.metrics.empty()) return {};
  Random random(context().data.seed, "importance");
  const auto estimate = [&](const Tensor& rows) { return importance_weighted(rows, random); };
  const Index batch_rows = divide_up(decoded_at_once, options().integer("importance_samples"));
  all.add_mean("log_likelihood", in_batches(samples.matrix(), estimate, batch_rows).to_vector());
  return all;
}

}  // namespace horo
