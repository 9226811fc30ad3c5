#include <algorithm>
#include <cmath>

#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/graph/named_graph.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/distances/distances.hpp>
#include <horo/models/distances/distortion.hpp>
#include <horo/models/distances/metric_placement.hpp>
#include <horo/models/distances/metric_start.hpp>
#include <horo/models/distances/scaling.hpp>

namespace horo {
namespace {

// One point for each node, and a factor that turns their distances into the metric's.
class MetricEmbedding final : public Model {
 public:
  MetricEmbedding(Options options, ModelContext context)
      : options_(std::move(options)), context_(std::move(context)) {}

  const Dataset& prepare(const Options& source) override {
    data_ = context_.read<MetricDataset>(source, "a metric");
    given_ = data_->given;
    unit_ = data_->unit;
    require_memory_to_train(options_.where("dim"), {data_->nodes(), dim()}, context_.data.dtype);
    judged_ = some_of(data_->scored, std::max<Index>(64, judged_pairs / data_->nodes()));
    Random random(context_.data.seed, "weights");
    const Tensor start = start_for_metric(*data_, *context_.manifold, dim(), context_.data.dtype, random);
    start_at(start, BestFactor(start, some_of(data_->training, 64)).factor);
    return *data_;
  }

  Archive save_setup() const override {
    const auto [edges, lengths] = given_->graph.edges();
    std::vector<Index> ends;
    for (const auto& [from, to] : edges) ends.insert(ends.end(), {from, to});
    Archive setup;
    setup.put_texts("names", given_->names.all());
    setup.put("ends", Tensor::of_indices(ends));
    setup.put("lengths", Tensor({std::ssize(lengths)}, lengths));
    setup.put_number("unit", unit_);
    return setup;
  }

  void load_setup(const Archive& setup) override {
    NodeNames names(setup.texts("names"));
    const Index nodes = names.size();
    const std::vector<double> ends = setup.tensor("ends").to_vector();
    const std::vector<double> lengths = setup.tensor("lengths").to_vector();
    if (ends.size() != 2 * lengths.size() || std::ranges::any_of(ends, [&](double end) {
          return !(end >= 0 && end < static_cast<double>(nodes));
        }))
      throw InputError("the checkpoint is damaged: received edges that do not fit its {}",
                       counted(nodes, "node"));
    std::vector<Edge> edges(lengths.size());
    for (std::size_t i = 0; i < edges.size(); ++i)
      edges[i] = {static_cast<Node>(ends[2 * i]), static_cast<Node>(ends[2 * i + 1])};
    given_ = std::make_shared<GivenMetric>(GivenMetric{std::move(names), LengthGraph(nodes, edges, lengths)});
    unit_ = setup.number("unit");
    start_at(context_.manifold->from_tangent(Tensor::zeros({nodes, dim()}, context_.data.dtype)), 1);
  }

  std::vector<Parameter> parameters() const override {
    return {{"points", points_}, {"log_scale", log_factor_}};
  }

  // As in Polyak's rule, a step is in proportion to the error that is left. So one rate serves a metric that
  // fits exactly, and one that does not.
  void train(Epoch& epoch) override {
    const BestFactor best(points_, some_of(data_->training, 32));
    // Points from train.weights may come with the factor of a metric in another unit.
    if (epoch.training().epochs_done == 0)
      log_factor_.assign(Tensor::scalar(std::log(best.factor), log_factor_.dtype()));
    const double error = best.distortion / factor();
    const Index count = std::ssize(data_->training.sources);
    const Index batch = std::min(epoch.training().batch_size, count);
    const Index steps = options_.integer("steps");
    std::vector<Index> order = indices(count);
    for (Index step = 0, next = count; step < steps; ++step, next += batch) {
      if (next + batch > count) {
        epoch.training().random.shuffle(order);
        next = 0;
      }
      const DistanceRows rows = data_->training.rows(std::span(order).subspan(next, batch));
      const Index near = epoch.training().random.below(MetricDataset::near_count);
      const auto done = [&](double more) {
        return (static_cast<double>(step) + more) / static_cast<double>(steps);
      };
      epoch.take_reported_step(
          batch, Epoch::Loss::mean, [&](Index, Index, const Pass&) { return loss(rows, near); },
          std::min(error, longest_step()) * epoch.schedule_factor(done(0.5)), done(1));
    }
  }

  Index default_epochs(Index nodes) const override { return std::clamp<Index>(800'000 / nodes, 16, 128); }

  Metrics validate() override {
    return {{"distortion", distortion_scores(points_, factor(), judged_).metrics.at("distortion")}};
  }
  std::string monitored_metric() const override { return "distortion"; }

  Metrics evaluate() override {
    scores_ = distortion_scores(points_, factor(), data_->scored);
    Metrics metrics = scores_.metrics;
    metrics["near_distortion"] = near_distortion(points_, factor());
    return metrics;
  }

  Baselines baselines() override {
    const Tensor classical = classical_scaling(scaling_landmarks(*data_, dim()), dim());
    const auto scored = [&](const Tensor& layout) {
      const Tensor flat = layout.on(euclidean());
      const double best = BestFactor(flat, some_of(data_->training, 64)).factor;
      ItemScores scores = distortion_scores(flat, best, data_->scored);
      scores.metrics["near_distortion"] = near_distortion(flat, best);
      return scores;
    };
    constexpr Index sweeps = 60;
    Random random(context_.data.seed, "baseline");
    const Tensor apart = classical + Tensor::normal(classical.shape(), 1e-4, random, DType::float64);
    return {"distortion",
            "node",
            scores_,
            {{"classical", "flat classical scaling, at its best scale", scored(classical)},
             {"stress", fmt::format("that, after {} sweeps of stress majorisation", sweeps),
              scored(majorised(apart, data_->training, sweeps))}},
            "Try geometry.type=euclidean, or a larger train.epochs."};
  }

  MetricDirections metric_directions() const override {
    return {{"distortion", Direction::minimise}, {"loss", Direction::minimise}};
  }
  std::vector<std::string> headline_metrics() const override { return {"distortion"}; }
  Embedding embedding() override { return {given_->names.all(), points_}; }
  double distance_scale() const override { return factor() * unit_; }
  std::vector<std::string> display_names() const override { return given_->names.display_names(); }

  std::vector<Picture> pictures(const Embedding& points) override {
    constexpr Index most_edges_per_node = 8;
    Scatter scatter{points};
    scatter.may_move = true;
    const LengthGraph& graph = given_->graph;
    const bool draws_edges =
        graph.edge_count() > 0 && graph.edge_count() <= most_edges_per_node * graph.nodes();
    if (draws_edges) scatter.edges = graph.edges().first;
    for (Index node = 0; node < graph.nodes(); ++node)
      scatter.prominence.push_back(static_cast<double>(graph[node].size()));
    return {{"embedding", "Embedding",
             fmt::format("{}A distance of 1 here is {:.4g} in the input.",
                         draws_edges ? "Lines are the edges. " : "", distance_scale()),
             std::move(scatter)},
            {"fit", "Distances, given and found",
             "A sample of the pairs. The dashed line is where the two are equal.", fit_chart()}};
  }

  std::string file_source() const override { return "metric"; }

  Metrics evaluate_on(const Options& source) override {
    const GivenMetric other = read_other(source, {});
    std::vector<Index> rows;
    for (const std::string& name : other.names.all()) {
      if (rows.emplace_back(given_->names.find(name)) == no_node)
        throw InputError(
            "{}: received the node {}, expected those that the run was trained on; `horo apply` places new "
            "ones",
            source.text("path"), excerpt(name));
    }
    constexpr Index most_pairs = Index{1} << 26;
    std::vector<Index> sources = indices(std::ssize(rows));
    Random(context_.data.seed, "sources").shuffle(sources);
    sources.resize(std::min(std::ssize(rows), divide_up(most_pairs, std::ssize(rows))));
    if (sources.size() < rows.size())
      context_.data.log.note("the scores are of the distances from " + counted(std::ssize(sources), "node"));
    return distortion_scores(gather_rows(points_.detach(), rows), factor(),
                             DistanceRows::of(other, sources, unit_))
        .metrics;
  }

  Embedding transform(const Options& source) override {
    const GivenMetric more = read_other(source, given_->names);
    if (more.names.size() == points_.rows())
      throw InputError("{} has only nodes that the run was trained on, expected edges of new ones",
                       source.text("path"));
    auto [edges, lengths] = given_->graph.edges();
    const auto [new_edges, new_lengths] = more.graph.edges();
    edges.insert(edges.end(), new_edges.begin(), new_edges.end());
    lengths.insert(lengths.end(), new_lengths.begin(), new_lengths.end());
    const std::vector<std::string>& names = more.names.all();
    return {{names.begin() + points_.rows(), names.end()},
            place_by_distances({more.names.size(), edges, lengths}, more.names, points_, distance_scale(),
                               context_.data.seed)};
  }

 private:
  static constexpr Index judged_pairs = Index{1} << 18;

  Index dim() const { return options_.integer("dim"); }
  double factor() const { return std::exp(log_factor_.item()); }

  GivenMetric read_other(const Options& source, const NodeNames& known) const {
    GivenMetric other = GivenMetric::read(source, context_.data.log, known);
    const std::vector<double> lengths = given_->graph.edges().second;
    if (other.lacks_lengths && (lengths.empty() || std::ranges::count(lengths, 1.0) < std::ssize(lengths)))
      throw InputError(
          "{}: received edges without lengths, expected some, as in training; data.length names their "
          "column, or is none",
          source.text("path"));
    return other;
  }

  // Longer steps are mostly noise, which in hyperbolic space drives the points outward.
  double longest_step() const {
    constexpr double most_in_radii_of_curvature = 0.4;
    double largest_c = 1;
    for (const Parameter& c : curvatures_of(context_.manifold))
      largest_c = std::max(largest_c, std::abs(c.value.item()));
    return most_in_radii_of_curvature / std::sqrt(largest_c);
  }

  void start_at(const Tensor& points, double factor) {
    points_ = points.track();
    log_factor_ = Tensor::scalar(std::log(factor), points.dtype()).track();
  }

  // Of each node and its near node of this rank.
  Tensor near_loss(const Tensor& points, const Tensor& factor, Index rank, double floor) const {
    const Index nodes = points.rows();
    const Tensor others =
        gather_rows(points, data_->near_nodes.values<const Index>().subspan(rank * nodes, nodes));
    return mean_distortion(points.manifold()->distance(points, others),
                           reshape(slice(data_->near_distances, 0, rank, rank + 1), {nodes}), factor, floor);
  }

  double near_distortion(const Tensor& points, double factor) const {
    const Index ranks = std::min(MetricDataset::near_count, points.rows() - 1);
    double total = 0;
    for (Index rank = 0; rank < ranks; ++rank)
      total += near_loss(points, Tensor::scalar(factor, points.dtype()), rank, 0).item();
    return total / static_cast<double>(ranks);
  }

  // They get no gradient, since a rare large one would distort Adam's second moment. They do follow a learned
  // curvature, as the optimizer will make them.
  Tensor anchors(std::span<const Index> nodes) const {
    Tensor rows = gather_rows(points_.detach(), nodes);
    if (!context_.manifold->learns_curvature()) return rows;
    std::vector<Tensor> parts;
    for (const Manifold::Factor& factor : context_.manifold->factors(dim())) {
      const Manifold& space = *factor.space;
      Tensor own = factor.vectors_of(rows);
      if (space.learns_curvature()) {
        const Tensor& c = space.c_of_any_sign();
        own = space.has(Ability::signed_curvature)
                  ? space.from_tangent(space.to_tangent(own).detach()).on(nullptr)
                  : own * cast(sqrt(c.detach() / c), own.dtype());
      }
      parts.push_back(own);
    }
    return concatenate(parts, 1);
  }

  Tensor loss(const DistanceRows& rows, Index near_rank) const {
    const Tensor factor = exp(log_factor_);
    Tensor of_rows = mean_distortion(context_.manifold->pairwise_distance(anchors(rows.sources), points_),
                                     rows.table, factor, training_floor);
    const double weight = options_.number("near_weight");
    return weight == 0 ? of_rows : of_rows + weight * near_loss(points_, factor, near_rank, training_floor);
  }

  Chart fit_chart() const {
    constexpr Index most_dots = 2000;
    Random random(0, "picture");
    std::array<std::vector<Index>, 2> ends;
    Series dots{.name = "", .x = {}, .y = {}, .style = Series::Style::dots};
    for (Index dot = 0; dot < most_dots; ++dot) {
      const Index at = random.below(data_->scored.table.size());
      if (data_->scored.table.at(at) == 0) continue;
      ends[0].push_back(data_->scored.sources[at / data_->nodes()]);
      ends[1].push_back(at % data_->nodes());
      dots.x.push_back(unit_ * data_->scored.table.at(at));
    }
    dots.y = (distance_scale() *
              cast(context_.manifold->distance(gather_rows(points_, ends[0]), gather_rows(points_, ends[1])),
                   DType::float64))
                 .to_vector();
    const double longest = unit_ * largest_magnitude(data_->scored.table);
    return {"given",
            "found",
            {dots, {.name = "", .x = {0, longest}, .y = {0, longest}, .style = Series::Style::guide}}};
  }

  Options options_;
  ModelContext context_;
  /// Null after `load_setup`.
  std::unique_ptr<MetricDataset> data_;
  std::shared_ptr<const GivenMetric> given_;
  double unit_ = 1;
  /// What each epoch is scored on.
  DistanceRows judged_;
  Tensor points_;
  /// From distances between the points to multiples of `unit_`.
  Tensor log_factor_;
  /// From `evaluate`.
  ItemScores scores_;
};

}  // namespace

void register_distances(Registry& registry) {
  registry.add<ModelKind>(
      "distances", "One point for each node, at distances that are in proportion to the given ones.",
      {{"dim", type::integer(1, 4096), "10", "The dimension of the space."},
       {"steps", type::integer(1), "50",
        "The steps in an epoch. Each takes the distances from train.batch_size nodes to all."},
       {"near_weight", type::non_negative(), "0.01",
        "The weight of the distortion between each node and its 16 nearest, beside that of all pairs."}},
      [](const Options& options, const ModelContext& context) {
        return std::make_unique<MetricEmbedding>(options, context);
      });
}

}  // namespace horo
