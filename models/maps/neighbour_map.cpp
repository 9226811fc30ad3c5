// The model `map`: a point for each row, trained on the graph of the rows' nearest neighbours.
#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/embedding_table.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/common/table_model.hpp>
#include <horo/models/maps/attributes.hpp>
#include <horo/models/maps/map_start.hpp>
#include <horo/models/maps/map_warnings.hpp>
#include <horo/models/maps/neighbour_file.hpp>
#include <horo/models/maps/neighbour_map.hpp>
#include <horo/models/maps/reduction_scores.hpp>
#include <horo/models/maps/row_reduction.hpp>

namespace horo {
namespace {

class NeighbourMap final : public TableModel {
 public:
  NeighbourMap(const Options& options, const ModelContext& context)
      : TableModel(options, context.taking_sparse_rows().keeping_annotations(), options.integer("dim")) {}

  const Dataset& prepare(const Options& source) override {
    constexpr Index fewest_rows = 4;
    const DeviceScope on_cpu(Device::cpu);
    read_data(source);
    const std::vector<Index>& rows = data().split.train;
    const auto require_enough = [&](Index count) {
      if (count < fewest_rows)
        throw InputError("{}: received {} for training, expected at least {}", data().samples.path.string(),
                         counted(count, "distinct row"), fewest_rows);
    };
    require_enough(std::ssize(rows));
    const FeatureMatrix features = compared(data().samples);
    axes_ = axes_to_reduce(data(), features, options().integer("pca"), context().data.log);
    graph_.rows = reduced(features.subset(rows));
    has_given_neighbours_ = source.has("neighbours");
    fitted_ = rows;
    point_of_ = indices(std::ssize(rows));
    if (const DistinctRows distinct(graph_.rows);
        !has_given_neighbours_ && distinct.firsts.size() < rows.size()) {
      fitted_ = picked(rows, distinct.firsts);
      point_of_ = distinct.place_of;
      graph_.rows = gather_rows(graph_.rows, distinct.firsts);
      context().data.log.note(
          fmt::format("equal rows share a point, so there are {}", counted(std::ssize(fitted_), "point")));
    }
    require_enough(std::ssize(fitted_));
    warn_of_raw_counts(data(), context().data.log);
    warn_of_outliers(graph_.rows, fitted_, data().samples, context().data.log);
    require_memory_to_train(options().where("dim"), {std::ssize(fitted_), options().integer("dim")},
                            context().data.dtype);
    if (has_given_neighbours_)
      graph_.nearest =
          read_neighbour_file(source, data(), options().integer("neighbours"), context().data.log);
    Random random(context().data.seed, "start");
    const bool is_spectral = options().text("start") == "spectral";
    const Tensor start = (is_spectral ? spectral_start : principal_start)(is_spectral ? graph() : graph_,
                                                                          options().integer("dim"), random);
    // One far row would otherwise start at the boundary.
    constexpr double longest = 5;
    const Tensor within = start / clamp(as_column(norm(start)) / longest, 1, HUGE_VAL);
    build();
    points_.assign(context().manifold->from_tangent(
        cast(options().number("start_scale") * within, context().data.dtype)));
    return data();
  }

  Archive save_setup() const override {
    Archive setup = TableModel::save_setup();
    if (axes_.defined()) setup.put("principal_axes", axes_);
    setup.put("rows", graph_.rows);
    return setup;
  }

  void load_setup(const Archive& setup) override {
    if (setup.has("principal_axes")) axes_ = setup.tensor("principal_axes");
    graph_.rows = setup.tensor("rows");
    TableModel::load_setup(setup);
  }

  void train(Epoch& epoch) override {
    if (!objective_)
      objective_ = options().text("objective") == "forest"
                       ? make_forest_objective(graph(), options(), context())
                       : make_neighbour_objective(graph(), options());
    objective_->train(points_, epoch);
  }

  // The layout goes on improving, and a small table's epochs cost little.
  Index default_epochs(Index examples) const override {
    return std::clamp<Index>(6'000'000 / examples, 250, 1000);
  }

  Metrics validate() override { return {}; }
  std::string monitored_metric() const override { return "last"; }
  MetricDirections metric_directions() const override { return map_directions(); }
  std::vector<std::string> headline_metrics() const override {
    return {"neighbours_kept", "trustworthiness"};
  }

  Metrics evaluate() override {
    const DeviceScope on_cpu(Device::cpu);
    scores_ = scores_of(points_.detach(), context().data.log);
    const LabelledPoints fitted{points_.detach(), training_labels()};
    for (const auto& [prefix, part] :
         {std::pair{"val_", samples_at(data().split.validation)}, {"test_", test_samples()}}) {
      if (part.rows() > 0) scores_.merge(prefixed(prefix, scores_on(part, &fitted)));
    }
    return scores_.metrics;
  }

  Baselines baselines() override {
    const Tensor along = principal_components(graph_.rows, options().integer("dim"));
    return {headline_among(*this, scores_.metrics),
            "row",
            scores_,
            {{"pca", counted(along.width(), "principal component"), scores_of(along.on(euclidean()), {})}},
            "The rows may lie near a plane, which principal components show without distortion"};
  }

  Embedding embedding() override {
    const DeviceScope on_cpu(Device::cpu);
    const Samples& samples = data().samples;
    const Tensor trained = gather_rows(points_.detach(), point_of_);
    if (trained.rows() == samples.rows()) return {samples.all_names(), trained};
    const Tensor points = place(samples);
    scatter_rows(points, data().split.train, trained);
    return {samples.all_names(), points};
  }

  std::map<std::string, Frame> result_frames() override { return {{"trust.tsv", trust()}}; }

  std::vector<Picture> pictures(const Embedding& points) override {
    if (scores_.metrics.empty()) scores_ = scores_of(points_.detach(), {});
    return {map_picture(points, data().samples.labels, attributes_of(data(), trust()))};
  }

  Metrics evaluate_on(const Options& source) override {
    const DeviceScope on_cpu(Device::cpu);
    return prefixed("test_", scores_on(read_other(source, Labels::optional), nullptr).metrics);
  }

  Embedding transform(const Options& source) override {
    const DeviceScope on_cpu(Device::cpu);
    const Samples samples = read_other(source, Labels::ignored);
    return {samples.all_names(), place(samples)};
  }

 private:
  void build() override {
    points_ = own("map", std::make_unique<EmbeddingTable>(layer_context({1}), graph_.rows.rows(),
                                                          options().integer("dim")))
                  ->points();
  }

  // Rows whose Euclidean distances rank as model.metric does. An angle is of the file's own numbers.
  FeatureMatrix compared(const Samples& samples) const {
    if (options().text("metric") == "euclidean") return samples.matrix();
    return {samples.rows(), samples.matrix().width(),
            [this, features = samples.matrix()](std::span<const Index> rows) {
              const Tensor given = encoding().scaler.invert(features.gather(rows));
              return cast(given / (as_column(norm(given)) + 1e-300), context().data.dtype);
            }};
  }

  Tensor reduced(const FeatureMatrix& features) const {
    return in_batches(features,
                      [&](const Tensor& some) { return axes_.defined() ? linear(some, axes_) : some; });
  }

  // The search waits until it is needed, so that a dry run is quick.
  const NeighbourGraph& graph() {
    if (!graph_.nearest.empty()) return graph_;
    const DeviceScope on_cpu(Device::cpu);
    const Index count = std::clamp<Index>((graph_.rows.rows() - 1) / 3, 1, options().integer("neighbours"));
    if (count < options().integer("neighbours"))
      context().data.log.note(
          fmt::format("with so few rows, each has {} (model.neighbours)", counted(count, "neighbour")));
    graph_.nearest = nearest_rows(graph_.rows, count, context().data.seed);
    return graph_;
  }

  Tensor place(const Samples& samples) const {
    constexpr Index neighbours = 10;
    const Tensor rows = reduced(compared(samples));
    const NeighbourLists nearest =
        nearest_rows(graph_.rows, rows, std::min(neighbours, graph_.rows.rows()), context().data.seed);
    std::vector<Index> firsts;
    for (const std::vector<Node>& near : nearest) firsts.push_back(near.front());
    const std::vector<double> apart =
        (norm(rows - gather_rows(graph_.rows, firsts)) - 1e-5 * norm(rows)).to_vector();
    std::vector<bool> is_copy;
    is_copy.reserve(apart.size());
    for (const double distance : apart) is_copy.push_back(distance <= 0);
    return place_among(points_.detach(), nearest, is_copy);
  }

  std::vector<std::string> training_labels() const {
    const std::vector<std::string>& labels = data().samples.labels;
    return labels.empty() ? labels : picked(labels, fitted_);
  }

  ItemScores scores_of(const Tensor& points, const Log& log) {
    const bool has_enough = has_given_neighbours_ || options().integer("neighbours") >= MapScorer::neighbours;
    if (!scorer_) scorer_.emplace(graph_.rows, has_enough ? graph().nearest : NeighbourLists());
    ItemScores scores = (*scorer_)(points);
    scores.merge(
        reduction_scores(graph_.rows, {points, training_labels()}, nullptr, log, Detail::neighbours));
    return scores;
  }

  ItemScores scores_on(const Samples& samples, const LabelledPoints* fitted) const {
    const Tensor rows = reduced(compared(samples));
    const Tensor points = place(samples);
    ItemScores scores = MapScorer(rows)(points);
    scores.merge(
        reduction_scores(rows, {points, samples.labels}, fitted, context().data.log, Detail::neighbours));
    return scores;
  }

  Frame trust() const {
    ItemScores of_rows = scores_;
    if (const auto kept = of_rows.items.find("neighbours_kept"); kept != of_rows.items.end())
      kept->second = picked(kept->second, point_of_);
    return trust_of_rows(of_rows, data().split.train, data().samples.all_names());
  }

  /// Undefined without PCA.
  Tensor axes_;
  /// The training rows without their repeats, and each training row's place among those.
  std::vector<Index> fitted_;
  std::vector<Index> point_of_;
  NeighbourGraph graph_;
  bool has_given_neighbours_ = false;
  Tensor points_;
  std::unique_ptr<MapObjective> objective_;
  std::optional<MapScorer> scorer_;
  /// From the last `evaluate`.
  ItemScores scores_;
};

}  // namespace

void register_neighbour_map(Registry& registry) {
  const std::vector<Option> own{
      {"dim", type::integer(1, 64), "2", "The dimension of the map."},
      {"objective", type::choice({"neighbours", "forest"}), "neighbours",
       "neighbours keeps clusters and their layout. forest, that of Poincaré maps, keeps trajectories."},
      {"neighbours", type::integer(1, 1000), "15", "The nearest rows that each is drawn to."},
      {"metric", type::choice({"euclidean", "cosine"}), "euclidean",
       "How rows are compared. cosine takes the file's own numbers, without scaling."},
      {"pca", type::integer(0), "100",
       "If above 0, wider rows are first reduced to this many principal components."},
      {"start", type::choice({"pca", "spectral"}), "pca",
       "The first layout: principal components, or eigenvectors of the neighbour graph."},
      {"start_scale", type::positive(), "1", "Its root mean squared distance from the origin."}};
  registry.add<ModelKind>("map",
                          "A point for each row, which keeps its neighbours and the layout of the whole.",
                          own + neighbour_objective_options() + forest_objective_options(),
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<NeighbourMap>(options, context);
                          });
}

}  // namespace horo
