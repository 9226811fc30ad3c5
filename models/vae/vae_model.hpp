#pragma once

#include <horo/layers/sequential.hpp>
#include <horo/models/common/table_model.hpp>
#include <horo/models/vae/latent.hpp>

namespace horo {

/// The base of variational autoencoders: the networks, the latent distributions, and the bounds. A subclass
/// gives the likelihood.
class VaeModel : public TableModel {
 public:
  static std::vector<Option> common_options();
  VaeModel(const Options& options, const ModelContext& context);

  void train(Epoch& epoch) override;
  bool supports_data_parallel() const override { return true; }
  Metrics validate() override;
  std::string monitored_metric() const override { return "val_elbo"; }
  MetricDirections metric_directions() const override;
  std::vector<std::string> headline_metrics() const override {
    return {"test_elbo", "val_elbo", "train_elbo"};
  }
  Metrics evaluate() override;
  Baselines baselines() override;
  std::vector<std::string> warnings_about(const Metrics& scores) const override;
  Embedding embedding() override { return embedding_of(data().samples); }

  Metrics evaluate_on(const Options& source) override;
  Embedding transform(const Options& source) override;
  Frame predict(const Options& source) override;

 protected:
  /// `context` takes the decoder's output.
  virtual void build_likelihood(const LayerContext& context) = 0;
  /// For each row.
  virtual Tensor log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass) = 0;
  /// Their score is `log_likelihood`.
  virtual std::vector<Baseline> plain_densities(const FeatureMatrix& train,
                                                const FeatureMatrix& scored) const = 0;
  /// As wide as the rows.
  virtual Tensor encoder_input(const Tensor& rows) const { return rows; }
  virtual Samples read_new(const Options& source) const { return read_other(source, Labels::ignored); }
  virtual void warn_before_scoring(const Samples& /*samples*/) const {}

  void build() override;
  Tensor centres_of(const FeatureMatrix& features, std::span<const Index> rows);
  Tensor sample_prior(Index count, Random& random) const { return latent_->sample_prior(count, random); }
  Tensor decode(const Tensor& points) { return decoder_->forward(points, {}); }

 private:
  /// For each row: the log-likelihood at one draw from its posterior, and the KL.
  struct Terms {
    Tensor reconstruction;
    Tensor kl;
  };

  std::unique_ptr<Distribution> posterior_of(const Tensor& rows, const Pass& pass);
  Embedding embedding_of(const Samples& samples);
  Terms terms_of(const Tensor& rows, const Pass& pass, Random& random);
  Metrics bounds(const FeatureMatrix& features);
  Tensor importance_weighted(const Tensor& rows, Random& random);
  ItemScores scores(const Samples& samples);

  /// From the last `evaluate`.
  ItemScores test_scores_;
  Sequential* encoder_ = nullptr;
  Latent* latent_ = nullptr;
  Sequential* decoder_ = nullptr;
};

}  // namespace horo
