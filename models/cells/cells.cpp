// The model `cells`: a VAE of raw counts, whose decoder knows the batch so that the latent points need not.
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/counts/variable_genes.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/cells/cells.hpp>
#include <horo/models/cells/count_likelihood.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/maps/attributes.hpp>
#include <horo/models/maps/map_scorer.hpp>
#include <horo/models/maps/reduction_scores.hpp>
#include <horo/models/maps/row_reduction.hpp>
#include <horo/models/vae/vae_model.hpp>

namespace horo {
namespace {

class Cells final : public VaeModel {
 public:
  using VaeModel::VaeModel;

  const Dataset& prepare(const Options& source) override {
    read_data(source);
    counts_ = dynamic_cast<const CountDataset*>(&data());
    if (counts_ == nullptr)
      throw InputError("{}: received '{}', expected counts for this model", source.where("type"),
                       source.text("type"));
    columns_ = counts_->columns;
    build();
    likelihood_->start_from(data());
    return data();
  }

  Archive save_setup() const override {
    Archive setup = VaeModel::save_setup();
    setup.put_all("counts.", columns_.save());
    return setup;
  }
  void load_setup(const Archive& setup) override {
    columns_ = CountColumns::load(setup.under("counts."));
    VaeModel::load_setup(setup);
  }

  std::string file_source() const override { return "counts"; }

  MetricDirections metric_directions() const override {
    MetricDirections directions = VaeModel::metric_directions();
    directions.merge(map_directions());
    directions["batch_mixing"] = Direction::maximise;
    return directions;
  }

  Metrics evaluate() override {
    Metrics metrics = VaeModel::evaluate();
    map_scores_ = scores_of_map(centres_of(data().samples.matrix(), data().split.train));
    metrics.insert(map_scores_.metrics.begin(), map_scores_.metrics.end());
    return metrics;
  }

  Baselines baselines() override {
    Baselines all = VaeModel::baselines();
    const Tensor plane = slice(components(), 1, 0, std::min(options().integer("dim"), components().width()));
    all.methods.push_back(
        {"pca", counted(plane.width(), "principal component"), scores_of_map(plane.on(euclidean()))});
    return all;
  }

  // NOLINTNEXTLINE(bugprone-parent-virtual-call): as for any map, the points alone.
  Frame predict(const Options& source) override { return Model::predict(source); }

  std::map<std::string, Frame> result_frames() override { return {{"trust.tsv", trust()}}; }

  // Any gene can colour it, and the page has the most variable.
  std::vector<Picture> pictures(const Embedding& points) override {
    if (map_scores_.metrics.empty())
      map_scores_ = scores_of_map(gather_rows(points.values, data().split.train));
    const CountTable& table = counts_->table;
    const std::vector<Index>& order = counts_->genes_by_variance;
    const auto levels = [&order](const Tensor& counts, std::span<const Index> ranks) {
      return log1p(take(counts, Tensor::of_indices(picked(order, ranks)), 1) *
                   (usual_library_size / clamp(as_column(sum(counts, 1)), 1, HUGE_VAL)));
    };
    return {map_picture(points, data().samples.labels,
                        attributes_of(data(), trust(),
                                      {picked(table.genes, order), table.samples.matrix(), levels,
                                       std::ssize(columns_.genes)}))};
  }

 private:
  void build_likelihood(const LayerContext& context) override {
    likelihood_ = own("likelihood", std::make_unique<CountLikelihood>(context, std::ssize(columns_.genes),
                                                                      std::ssize(columns_.batches)));
  }
  Tensor encoder_input(const Tensor& rows) const override { return likelihood_->encoder_input(rows); }
  Tensor log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass) override {
    return likelihood_->log_density(decoded, rows, pass);
  }
  std::vector<Baseline> plain_densities(const FeatureMatrix& train,
                                        const FeatureMatrix& scored) const override {
    return {likelihood_->baseline(train, scored)};
  }

  Samples read_new(const Options& source) const override {
    const DeviceScope on_cpu(Device::cpu);
    const Log& log = context().data.log;
    const std::vector<std::string> given = batch_columns_of(source);
    const CountTable table =
        CountTable::read(source, given.empty() ? columns_.batch_columns : given, log, !given.empty());
    if (table.batches.empty() && !columns_.batches.empty())
      log.warn(
          fmt::format("{} has no column {}, so its batch's effect is not removed; data.batch names another",
                      table.samples.path.string(), excerpt(listed(columns_.batch_columns))));
    return columns_.select(table, context().data.dtype, log);
  }

  // What the map is judged against: the principal components of the training cells' levels within batches.
  const Tensor& components() {
    constexpr Index count = 30;
    if (components_.defined()) return components_;
    const DeviceScope on_cpu(Device::cpu);
    const FeatureMatrix cells = data().samples.matrix().subset(data().split.train);
    const Index genes = std::ssize(columns_.genes);
    const FeatureMatrix levels(cells.rows(), genes, [&](std::span<const Index> rows) {
      return slice(encoder_input(cells.gather(rows)), 1, 0, genes);
    });
    const Tensor axes =
        principal_axes_of(levels, indices(cells.rows()), count, rows_to_make_dense(levels, most_pca_rows))
            .axes;
    return components_ = in_batches(levels, [&](const Tensor& some) { return linear(some, axes); });
  }

  ItemScores scores_of_map(const Tensor& points) {
    const DeviceScope on_cpu(Device::cpu);
    if (!scorer_) scorer_.emplace(components());
    ItemScores scores = (*scorer_)(points);
    const std::vector<std::string>& labels = data().samples.labels;
    scores.merge(reduction_scores(components(),
                                  {points, labels.empty() ? labels : picked(labels, data().split.train)},
                                  nullptr, {}, Detail::neighbours));
    if (columns_.batches.size() > 1)
      scores.metrics["batch_mixing"] =
          batch_mixing(points, picked(counts_->table.batches, data().split.train));
    return scores;
  }

  Frame trust() const { return trust_of_rows(map_scores_, data().split.train, data().samples.all_names()); }

  /// Null without data.
  const CountDataset* counts_ = nullptr;
  CountColumns columns_;
  CountLikelihood* likelihood_ = nullptr;
  Tensor components_;
  std::optional<MapScorer> scorer_;
  ItemScores map_scores_;
};

}  // namespace

void register_cells(Registry& registry) {
  registry.add<ModelKind>(
      "cells", "A variational autoencoder of raw counts, which removes the effects of batches.",
      VaeModel::common_options(), [](const Options& options, const ModelContext& context) {
        return std::make_unique<Cells>(options, context);
      });
}

}  // namespace horo
