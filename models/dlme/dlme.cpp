#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/neighbour_scores.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/linear.hpp>
#include <horo/layers/sequential.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/common/table_model.hpp>
#include <horo/models/dlme/augmentation.hpp>
#include <horo/models/dlme/dlme.hpp>
#include <horo/models/dlme/dlme_loss.hpp>
#include <horo/models/maps/attributes.hpp>
#include <horo/models/maps/map_scorer.hpp>
#include <horo/models/maps/reduction_scores.hpp>
#include <horo/models/maps/row_reduction.hpp>

namespace horo {
namespace {

constexpr std::array<Index, 8> pictured_epochs{1, 3, 10, 30, 100, 300, 1000, 3000};
constexpr Index most_pictured_rows = 1500;

// The last layer of the embedding network. The loss spreads vectors over tens or hundreds of units, which in
// a curved space would put them all on the boundary. So they are centred and scaled to a fixed mean radius,
// and the kernel multiplies distances by `stretch` to undo the scaling. In flat space this changes nothing.
class Placement final : public Layer {
 public:
  Placement(const LayerContext& context, Index dim, double radius) : Layer(context), radius_(radius) {
    gives({dim, context.manifold});
    const LayerContext of_vectors = context.taking({input().dim});
    head_ = &add_child("head", std::make_unique<Linear>(of_vectors, dim, false));
    centre_ = add_buffer("centre", Tensor::zeros({dim}, context.dtype));
    size_ = add_buffer("size", Tensor::scalar(1));
    batches_ = add_buffer("batches", Tensor::scalar(0));
  }

  Tensor forward(const Tensor& x, const Pass& pass) override {
    const Tensor vectors = head_->forward(input().to_vectors(x), pass);
    const Tensor centre = pass.training() ? mean(vectors, 0) : centre_;
    const Tensor centred = vectors - centre;
    if (pass.training()) {
      const Tensor plain = centred.detach();
      // Running estimates: the first batch sets them, and the momentum then falls to 0.1.
      const double momentum = std::max(0.1, 1 / (batches_.item() + 1));
      batches_.set(0, batches_.item() + 1);
      centre_.assign((1 - momentum) * centre_ + momentum * centre.detach());
      const Tensor squares = dot(plain, plain);
      // In the first epochs a few rows move out far ahead of the rest, and would reach the boundary.
      constexpr double most_radii = 2.5;
      const Tensor typical = sqrt(cast(mean(squares), DType::float64)) + 1e-6;
      size_.assign(maximum(size_ + momentum * (typical - size_),
                           sqrt(cast(max(squares), DType::float64)) / most_radii));
    }
    return output().manifold->from_tangent(centred / cast(stretch(), centred.dtype()));
  }

  Tensor stretch() const { return size_ / radius_; }

 private:
  double radius_;
  Layer* head_;
  Tensor centre_;
  Tensor size_;
  Tensor batches_;
};

class Dlme final : public TableModel {
 public:
  Dlme(const Options& options, const ModelContext& context)
      : TableModel(options, context.taking_sparse_rows().taking_quantile_scaling().keeping_annotations(),
                   options.integer("width"), Start::fan_in),
        loss_(DlmeLoss::from(options)) {}

  const Dataset& prepare(const Options& source) override {
    if (source.has("neighbours"))
      throw InputError("{}: received a file, expected none, since only the model map takes one",
                       source.where("neighbours"));
    read_data(source);
    if (data().split.train.size() < 2)
      throw InputError("{}: received 1 row for training, expected at least 2", data().samples.path.string());
    axes_ = axes_to_reduce(data(), data().samples.matrix(), options().integer("pca"), context().data.log);
    build();
    return data();
  }

  Archive save_setup() const override {
    Archive setup = TableModel::save_setup();
    if (axes_.defined()) setup.put("principal_axes", axes_);
    return setup;
  }

  void load_setup(const Archive& setup) override {
    if (setup.has("principal_axes")) axes_ = setup.tensor("principal_axes");
    TableModel::load_setup(setup);
  }

  Archive save_state() const override {
    Archive state = TableModel::save_state();
    state.put_all("stages.", stages_);
    return state;
  }

  void load_state(const Archive& state) override {
    TableModel::load_state(state);
    stages_ = state.under("stages.");
  }

  void train(Epoch& epoch) override {
    const std::vector<Index>& rows = data().split.train;
    const FeatureMatrix features = data().samples.matrix();
    augmentation_->find_neighbours(inputs(), context().data.seed, context().data.log);
    if (options().has("mutual_after") && epoch.training().epochs_done >= options().integer("mutual_after"))
      augmentation_->keep_mutual_neighbours();
    const auto inputs_at = [&](std::span<const Index> batch) { return gather_rows(inputs_, batch); };
    const auto images_at = [&](std::span<const Index> batch) { return features.gather(picked(rows, batch)); };
    const std::vector<Index> taken = epoch.training().random.subset(
        std::ssize(rows),
        options().has("rows_per_epoch") ? options().integer("rows_per_epoch") : std::ssize(rows));
    epoch.train_on_batches(std::ssize(taken), [&](std::span<const Index> positions, const Pass& shard_pass) {
      // Drops the shard's offset: with the copies appended, the rows are not a slice of the whole batch.
      const Pass pass{shard_pass.random};
      const std::vector<Index> batch = picked(taken, positions);
      const Tensor copies = augmentation_->changes_images()
                                ? reduced(augmentation_->copies(batch, images_at, *pass.random))
                                : augmentation_->copies(batch, inputs_at, *pass.random);
      const Tensor y = structure_->forward(concatenate({inputs_at(batch), copies}, 0), pass);
      const Tensor z = to_points(y, pass);
      return loss_(y, z, placement_->stretch());
    });
    if (const Index done = epoch.training().epochs_done + 1; std::ranges::count(pictured_epochs, done) > 0)
      stages_.put(std::to_string(done), embed(features, pictured_rows()));
  }

  bool supports_data_parallel() const override { return true; }

  // The loss learns its own targets, so its value on held-out rows says nothing about when to stop.
  Metrics validate() override { return {}; }
  std::string monitored_metric() const override { return "last"; }
  MetricDirections metric_directions() const override { return map_directions(); }
  std::vector<std::string> headline_metrics() const override {
    return {"test_linear_accuracy", "linear_accuracy", "test_trustworthiness", "trustworthiness",
            "local_curvature"};
  }

  Metrics evaluate() override {
    const auto points_of = [&](const FeatureMatrix& rows) { return embed(rows, indices(rows.rows())); };
    final_scores_ = scores_of_map(points_of, context().data.log, Detail::all);
    return final_scores_.metrics;
  }

  Baselines baselines() override {
    const std::vector<Index>& rows = data().split.train;
    const Index dim =
        std::min({options().integer("dim"), data().samples.matrix().width(), std::ssize(rows) - 1});
    const Tensor axes = axes_.defined() && axes_.rows() >= dim
                            ? slice(axes_, 0, 0, dim)
                            : principal_axes_of(data().samples.matrix(), rows, dim,
                                                rows_to_make_dense(data().samples.matrix(), most_pca_rows))
                                  .axes;
    const auto points_of = [&](const FeatureMatrix& some) {
      return in_batches(some, [&](const Tensor& batch) { return linear(batch, axes); }).on(euclidean());
    };
    return {headline_among(*this, final_scores_.metrics),
            "row",
            final_scores_,
            {{"pca", counted(dim, "principal component"), scores_of_map(points_of, {}, Detail::quick)}},
            "Try more train.epochs, another data.scale or other model.neighbours"};
  }

  Embedding embedding() override { return embedding_of(data().samples); }

  std::map<std::string, Frame> result_frames() override { return {{"trust.tsv", trust()}}; }

  std::vector<Picture> pictures(const Embedding& points) override {
    const Samples& samples = data().samples;
    if (final_scores_.metrics.empty()) evaluate();
    std::vector<Picture> all{map_picture(points, samples.labels, attributes_of(data(), trust()))};
    const std::vector<Index> rows = pictured_rows();
    for (const Index epoch : pictured_epochs) {
      if (!stages_.has(std::to_string(epoch))) break;
      Scatter stage{
          {picked(points.names, rows), stages_.tensor(std::to_string(epoch)).on(context().manifold)},
          samples.labels.empty() ? samples.labels : picked(samples.labels, rows)};
      stage.is_small = true;
      all.push_back(
          {fmt::format("epoch_{}", epoch), "After " + counted(epoch, "epoch"), "", std::move(stage)});
    }
    return all;
  }

  Metrics evaluate_on(const Options& source) override {
    const Samples samples = read_other(source, Labels::optional);
    return prefixed(
        "test_", reduction_scores(samples.matrix(), {embedding_of(samples).values, samples.labels}, nullptr,
                                  context().data.log, Detail::all)
                     .metrics);
  }
  Embedding transform(const Options& source) override {
    return embedding_of(read_other(source, Labels::ignored));
  }

 private:
  // The training rows as input for the structure network: after PCA, if there is any.
  const Tensor& inputs() {
    const std::vector<Index>& rows = data().split.train;
    if (inputs_.defined()) return inputs_;
    const bool is_whole =
        !axes_.defined() && !data().samples.sparse && std::ssize(rows) == data().samples.rows();
    return inputs_ = is_whole ? data().samples.features
                              : in_batches(data().samples.matrix(), rows,
                                           [&](const Tensor& some) { return reduced(some); });
  }

  void build() override {
    augmentation_.emplace(options(), encoding());
    const LayerContext first = layer_context(axes_.defined() ? Space{axes_.rows()} : rows_of_table());
    structure_ = own("structure", std::make_unique<Sequential>(first, options().sections("structure")));
    if (structure_->output().manifold)
      throw InputError("{}: received layers that end in points, expected plain vectors; add log_map",
                       options().where("structure"));
    embedder_ = own("embedding", std::make_unique<Sequential>(layer_context(structure_->output()),
                                                              options().sections("embedding")));
    placement_ =
        own("placement", std::make_unique<Placement>(layer_context(embedder_->output()),
                                                     options().integer("dim"), options().number("radius")));
  }

  Frame trust() const { return trust_of_rows(final_scores_, data().split.train, data().samples.all_names()); }
  Tensor reduced(const Tensor& rows) const { return axes_.defined() ? linear(rows, axes_) : rows; }
  Tensor to_points(const Tensor& y, const Pass& pass) {
    return placement_->forward(embedder_->forward(y, pass), pass);
  }
  std::vector<Index> pictured_rows() const {
    return Random(0, "stages").subset(data().samples.rows(), most_pictured_rows);
  }

  Tensor embed(const FeatureMatrix& features, std::span<const Index> rows) {
    return in_batches(features, rows, [&](const Tensor& some) {
      return to_points(structure_->forward(reduced(some), {}), {});
    });
  }

  Embedding embedding_of(const Samples& samples) {
    return {samples.all_names(), embed(samples.matrix(), indices(samples.rows()))};
  }

  // On each part of the data, for any map from rows to points.
  ItemScores scores_of_map(const std::function<Tensor(const FeatureMatrix&)>& points_of, const Log& log,
                           Detail detail) {
    const Samples& all = data().samples;
    const std::vector<Index>& rows = data().split.train;

    const FeatureMatrix trained = all.matrix().subset(rows);
    const LabelledPoints fitted{points_of(trained),
                                all.labels.empty() ? all.labels : picked(all.labels, rows)};
    ItemScores scores = reduction_scores(trained, fitted, nullptr, log, detail);
    if (!scorer_) scorer_.emplace(inputs());
    scores.merge((*scorer_)(fitted.points));
    if (data().true_distance)
      scores.metrics["distance_correlation"] =
          distance_correlation(fitted.points, rows, data().true_distance);
    const auto add = [&](const std::string& prefix, const Samples& part) {
      if (part.rows() == 0) return;
      scores.merge(prefixed(prefix, reduction_scores(part.matrix(), {points_of(part.matrix()), part.labels},
                                                     &fitted, log, detail)));
    };
    if (detail == Detail::all) add("val_", samples_at(data().split.validation));
    add("test_", test_samples());
    return scores;
  }

  /// From the last `evaluate`.
  ItemScores final_scores_;
  DlmeLoss loss_;
  /// Undefined without PCA.
  Tensor axes_;
  Sequential* structure_ = nullptr;
  Sequential* embedder_ = nullptr;
  Placement* placement_ = nullptr;
  std::optional<Augmentation> augmentation_;
  Tensor inputs_;
  std::optional<MapScorer> scorer_;
  /// The embedding of some rows after each of the pictured epochs.
  Archive stages_;
};

}  // namespace

void register_dlme(Registry& registry) {
  const OptionType layers = type::list(type::component(LayerKind::name));
  const std::vector<Option> own{
      {"dim", type::integer(1, 4096), "2", "The dimension of the embedding."},
      {"structure", layers, Option::required,
       "The structure network: the layers from a row to the vector whose distances the embedding preserves."},
      {"embedding", layers, Option::required,
       "The embedding network: the layers after that vector. A linear layer of size dim is appended."},
      {"width", type::integer(1), "128", "The dimension of layers that do not set their own."},
      {"radius", type::positive(), "2",
       "The root mean square distance of the points from the origin. Curvature acts through √c times this."},
      {"rows_per_epoch", type::integer(2), Option::unset,
       "If set, an epoch samples at most this many rows, so that its time does not grow with the table."},
      {"pca", type::integer(0), "0",
       "If above 0, wider rows are first reduced to this many principal components."},
  };
  registry.add<ModelKind>("dlme",
                          "A network that embeds rows in few dimensions and keeps their neighbourhoods.",
                          own + DlmeLoss::options() + Augmentation::options(),
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<Dlme>(options, context);
                          });
}

}  // namespace horo
