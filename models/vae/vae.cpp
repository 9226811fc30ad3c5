// The model `vae`, of tables and images.
#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/maps/attributes.hpp>
#include <horo/models/vae/likelihood.hpp>
#include <horo/models/vae/vae.hpp>
#include <horo/models/vae/vae_model.hpp>
#include <horo/models/vae/vae_pictures.hpp>

namespace horo {
namespace {

class Vae final : public VaeModel {
 public:
  Vae(const Options& options, const ModelContext& context)
      : VaeModel(options, context.keeping_annotations()) {}

  const Dataset& prepare(const Options& source) override {
    read_data(source);
    build();
    likelihood_->start_from(data());
    likelihood_->warn_of_outliers(data().samples, context().data.log);
    if (data().test_samples) likelihood_->warn_of_outliers(*data().test_samples, context().data.log);
    return data();
  }

  std::vector<Picture> pictures(const Embedding& points) override {
    constexpr Index shown = 12;
    Random random(0, "pictures");
    const FeatureMatrix test = test_samples().matrix();
    const FeatureMatrix from = test.rows() > 0 ? test : data().samples.matrix();
    std::vector<Index> rows = indices(from.rows());
    random.shuffle(rows);
    rows.resize(std::min(shown, from.rows()));
    const VaeViews views{encoding().image, likelihood_->shades(likelihood_->in_file_units(from.gather(rows))),
                         centres_of(from, rows), sample_prior(4 * shown, random), [&](const Tensor& latent) {
                           return likelihood_->shades(likelihood_->forward(decode(latent), {}));
                         }};
    std::vector<Picture> all = vae_galleries(views, points.values);
    all.insert(
        all.begin(),
        {"embedding", "The latent space", "Each point is the centre of a row's posterior.",
         Scatter{
             .points = points, .labels = data().samples.labels, .attributes = attributes_of(data(), {})}});
    return all;
  }

  Frame draw(Index count, Random& random) override {
    const Tensor rows = in_batches_of(count, 512, [&](Index size) {
      return likelihood_->sample(decode(sample_prior(size, random)), random);
    });
    return encoding().schema.decode(rows);
  }

 private:
  void build_likelihood(const LayerContext& context) override {
    likelihood_ = own("likelihood", std::make_unique<Likelihood>(context, options(), encoding()));
  }
  Tensor log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass) override {
    return likelihood_->log_density(decoded, rows, pass);
  }
  std::vector<Baseline> plain_densities(const FeatureMatrix& train,
                                        const FeatureMatrix& scored) const override {
    return likelihood_->baselines(train, scored, options().integer("dim"));
  }
  void warn_before_scoring(const Samples& samples) const override {
    likelihood_->warn_of_outliers(samples, context().data.log);
  }

  Likelihood* likelihood_ = nullptr;
};

}  // namespace

void register_vae(Registry& registry) {
  registry.add<ModelKind>("vae",
                          "A variational autoencoder whose latent space has the experiment's geometry.",
                          VaeModel::common_options() + std::vector{Likelihood::option()},
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<Vae>(options, context);
                          });
}

}  // namespace horo
