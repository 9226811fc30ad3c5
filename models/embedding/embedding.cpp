#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/baselines/link_baselines.hpp>
#include <horo/models/common/graph_picture.hpp>
#include <horo/models/embedding/embedding.hpp>
#include <horo/models/embedding/point_model.hpp>
#include <horo/models/embedding/uncertainty.hpp>
#include <horo/models/links/point_links.hpp>

namespace horo {

namespace {

// The anchors with the most nodes ahead of their relatives, under a header.
TextRows worst_placed(const Graph& graph, std::span<const Node> anchors, const ItemScores& scores) {
  constexpr Index most = 20;
  if (scores.items.empty()) return {};
  const std::vector<double>& ranks = scores.items.at("anchor_mean_rank");
  std::vector<Index> order = indices(std::ssize(anchors));
  std::erase_if(order, [&](Index i) { return ranks[i] == 1; });
  std::ranges::stable_sort(order, std::greater(), [&](Index i) {
    return (ranks[i] - 1) * static_cast<double>(graph.pairs.degree(anchors[i]));
  });
  order.resize(std::min(most, std::ssize(order)));
  const std::vector<std::string> display_names = graph.names.display_names();
  TextRows rows{{"node", "mean rank", "pairs"}};
  if (graph.kind.is_hierarchy) rows[0].emplace_back("parents");
  for (const Index i : order) {
    const Node node = anchors[i];
    rows.push_back({display_names.empty() ? graph.names[node] : display_names[node],
                    fmt::format("{:.1f}", ranks[i]), std::to_string(graph.pairs.degree(node))});
    if (graph.kind.is_hierarchy) rows.back().push_back(std::to_string(graph.parents.degree(node)));
  }
  return rows;
}

class GraphEmbedding final : public PointModel {
 public:
  GraphEmbedding(const Options& options, const ModelContext& context)
      : PointModel(options, context, PairSampling::from(options)) {}

  const Dataset& prepare(const Options& source) override {
    read_data(source, "a hierarchy, network, wordnet or generated_graph");
    const Graph& graph = data().graph;
    Random random(context().data.seed, "weights");
    source_.emplace(graph, data().weights, PairSampling::from(options()), random);
    if (data().validation.size() > 0) {
      seen_in_validation_ = HeldOutLinks(data()).known_in_validation;
      validator_.emplace(data().validation, seen_in_validation_, context().data.seed, quick_distances);
    }

    start(random);
    add_uncertainty();
    return data();
  }

  void load_setup(const Archive& setup) override {
    PointModel::load_setup(setup);
    add_uncertainty();
  }

  std::vector<Parameter> parameters() const override {
    std::vector<Parameter> all = PointModel::parameters();
    if (uncertainty_) all.push_back({"log_gains", uncertainty_->parameter()});
    return all;
  }

  Archive save_state() const override {
    Archive state = PointModel::save_state();
    if (source_) state.put_all("sampling.", source_->save());
    return state;
  }
  void load_state(const Archive& state) override {
    PointModel::load_state(state);
    if (source_) source_->load(state.under("sampling."));
  }

  void train(Epoch& epoch) override {
    if (!uncertainty_) return trainer().train(points(), *source_, epoch);
    trainer().train_on_tape(points(), *source_, epoch,
                            [&](const Examples& examples, Index begin, Index end, Random& random) {
                              return uncertainty_->loss(trainer().loss(), examples, begin, end, random);
                            });
  }

  // The largest hierarchies then take under ten minutes on two cores.
  Index default_epochs(Index /*examples*/) const override {
    return std::clamp<Index>(800'000'000 / data().graph.pairs.size(), 5, 100);
  }

  Metrics validate() override {
    return validator_ ? prefixed("val_", (*validator_)(scored_points())) : Metrics();
  }
  std::string monitored_metric() const override { return "val_map"; }

  Metrics evaluate() override {
    const PointSet table = scored_points();
    const Adjacency& trained = data().graph.pairs;
    Metrics metrics = shape_scores(PointSet(points()), data(), context().data.seed);
    const LinkScorer on_training = final_scorer(trained, trained, context().data);
    ItemScores reconstruction = on_training.scores(table);
    worst_placed_ = worst_placed(data().graph, on_training.anchors(), reconstruction);
    metrics.merge(reconstruction.metrics);
    if (uncertainty_) metrics.merge(uncertainty_->scores(data().graph));
    metrics.merge(held_out_scores(table, data(), context().data));
    combined_ = combined_ranks(data().test, HeldOutLinks(data()).known_in_test, {});
    if (combined_) metrics.merge(prefixed("test_", combined_->scores.metrics));
    return metrics;
  }

  Baselines baselines() override {
    return link_baselines(scored_points(), data(), context().data.seed, "map", combined_);
  }
  NonLinks non_links() const override { return held_out_non_links(data(), context().data.seed); }

  MetricDirections metric_directions() const override { return link_score_directions(); }
  std::vector<std::string> headline_metrics() const override { return {"test_map", "map"}; }

  std::vector<Picture> pictures(const Embedding& points) override {
    std::vector<Picture> all{graph_picture(data(), points)};
    if (worst_placed_.size() > 1)
      all.push_back({"worst_placed", "Worst-placed nodes",
                     "These add most to the mean rank. A node's rank is the mean over its training pairs, "
                     "and 1 is perfect.",
                     worst_placed_});
    if (!uncertainty_) return all;
    std::get<Scatter>(all[0].content).radii = uncertainty_->radii(0.5);
    all[0].caption +=
        " Circles, drawn for the most prominent points, hold half of each point's distribution.";
    std::ranges::move(uncertainty_->charts(data().graph), std::back_inserter(all));
    return all;
  }

  std::map<std::string, Frame> result_frames() override {
    if (!uncertainty_) return {};
    return {{"uncertainty.tsv", uncertainty_->table(data().graph)}};
  }

  // Links that the run was trained on are not held out, so they are scored separately.
  Metrics evaluate_on(const Options& source) override {
    const Graph& graph = data().graph;
    EdgeList list = read_edge_list(source, context().data.log, graph.names);
    if (list.names.size() > graph.nodes()) {
      throw InputError(
          "{}: received the node {}, expected those that the run was trained on; "
          "`horo apply` places new ones",
          list.source, excerpt(list.names[graph.nodes()]));
    }
    GraphKind kind = graph.kind;
    kind.closed = source.has("closure") && source.flag("closure");
    kind.reversed = source.has("reverse") && source.flag("reverse");
    std::array<std::vector<Edge>, 2> unseen_and_seen;
    for (const Edge& pair : Graph::from(std::move(list), kind, context().data.log).pairs.edges())
      unseen_and_seen.at(graph.pairs.contains(pair) ? 1 : 0).push_back(pair);
    const Adjacency unseen(graph.nodes(), unseen_and_seen[0]);
    const Adjacency seen(graph.nodes(), unseen_and_seen[1]);
    // A link that the run set aside is no mistake when it ranks above a new one.
    const std::optional<Adjacency> held_out = held_out_links();
    if (!held_out && !graph.kind.is_hierarchy)
      context().data.log.warn(
          "this run does not store the links that it held out, so they count as non-links and lower the "
          "scores; `horo resume` adds them");
    const Adjacency all = graph.pairs.with(unseen).with(held_out.value_or(Adjacency()));
    const PointSet table = scored_points();
    Metrics metrics = final_scorer(seen, all, context().data)(table);
    metrics.merge(prefixed("test_", final_scorer(unseen, all, context().data)(table)));
    std::vector<Edge> also_known =
        held_out && !graph.kind.is_hierarchy ? held_out->edges() : std::vector<Edge>();
    std::erase_if(also_known, [&](Edge link) { return unseen.contains(link); });
    if (const auto combined = combined_ranks(unseen, all, {graph.nodes(), also_known}))
      metrics.merge(prefixed("test_", combined->scores.metrics));
    return metrics;
  }

 private:
  std::optional<CombinedRanks> combined_ranks(const Adjacency& links, const Adjacency& related,
                                              const Adjacency& also_known) const {
    if (links.size() == 0 || !PointLinks::can_combine(data())) return std::nullopt;
    const PointLinks predictor(scored_points(), data(), {}, also_known, context().data.seed);
    LinkScorer scorer(links, related, context().data.seed, final_distances);
    scorer.limit_anchors(predictor.affordable_distances());
    if (scorer.samples_anchors())
      context().data.log.note("test_combined_map is of a sample of " +
                              counted(scorer.ranked_anchors(), "node"));
    return CombinedRanks{predictor.combined_map(scorer), predictor.affordable_distances()};
  }

  void add_uncertainty() {
    if (options().flag("uncertainty")) uncertainty_.emplace(options(), points(), data().graph.pairs.size());
  }

  std::optional<GraphPairs> source_;
  Adjacency seen_in_validation_;
  std::optional<LinkScorer> validator_;
  std::optional<Uncertainty> uncertainty_;
  /// These two are from `evaluate`.
  TextRows worst_placed_;
  std::optional<CombinedRanks> combined_;
};

}  // namespace

void register_embedding(Registry& registry) {
  registry.add<ModelKind>("graph_embedding",
                          "One point for each node of a hierarchy or network, nearest to its relatives.",
                          PointModel::common_options() + PairSampling::options() + Uncertainty::options(),
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<GraphEmbedding>(options, context);
                          });
}

}  // namespace horo
