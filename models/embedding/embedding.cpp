#include <horo/framework/core/text.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/baselines/link_baselines.hpp>
#include <horo/models/common/graph_picture.hpp>
#include <horo/models/embedding/embedding.hpp>
#include <horo/models/embedding/point_model.hpp>
#include <horo/models/embedding/uncertainty.hpp>

namespace horo {

namespace {

class GraphEmbedding final : public PointModel {
 public:
  GraphEmbedding(const Options& options, const ModelContext& context)
      : PointModel(options, context, PairSampling::from(options)) {}

  const Dataset& prepare(const Options& source) override {
    read_data(source, "a hierarchy, network, wordnet or generated_graph");
    const Graph& graph = data().graph;
    Random random(context().data.seed, "weights");
    source_.emplace(graph, graph.pairs.edges(), data().weights, PairSampling::from(options()), random);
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

  Metrics validate() override {
    return validator_ ? prefixed("val_", (*validator_)(scored_points())) : Metrics();
  }
  std::string monitored_metric() const override { return "val_map"; }

  Metrics evaluate() override {
    const PointSet table = scored_points();
    const Adjacency& trained = data().graph.pairs;
    Metrics metrics = shape_scores(PointSet(points()), data(), context().data.seed);
    metrics.merge(final_scorer(trained, trained, context().data)(table));
    if (uncertainty_) metrics.merge(uncertainty_->scores(data().graph));
    metrics.merge(held_out_scores(table, data(), context().data));
    return metrics;
  }

  Baselines baselines() override {
    return link_baselines(scored_points(), data(), context().data.seed, "map");
  }
  NonLinks non_links() const override { return held_out_non_links(data(), context().data.seed); }

  MetricDirections metric_directions() const override { return link_score_directions(); }
  std::vector<std::string> headline_metrics() const override { return {"test_map", "map"}; }

  std::vector<Picture> pictures(const Embedding& points) override {
    std::vector<Picture> all{graph_picture(data(), points)};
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
    return metrics;
  }

 private:
  void add_uncertainty() {
    if (options().flag("uncertainty")) uncertainty_.emplace(options(), points(), data().graph.pairs.size());
  }

  std::optional<GraphPairs> source_;
  Adjacency seen_in_validation_;
  std::optional<LinkScorer> validator_;
  std::optional<Uncertainty> uncertainty_;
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
