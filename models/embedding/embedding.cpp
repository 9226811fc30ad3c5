#include <horo/framework/core/text.hpp>
#include <horo/models/embedding/embedding.hpp>
#include <horo/models/embedding/graph_picture.hpp>
#include <horo/models/embedding/layout.hpp>
#include <horo/models/embedding/link_scores.hpp>
#include <horo/models/embedding/placement.hpp>
#include <horo/models/embedding/point_model.hpp>
#include <horo/models/embedding/uncertainty.hpp>

namespace horo {

namespace {

// How many distances a ranking may take: a few seconds for the final scores, and a moment after each epoch.
constexpr double final_distances = 1e10;
constexpr double epoch_distances = 1e7;

class GraphEmbedding final : public PointModel {
 public:
  GraphEmbedding(const Options& options, const ModelContext& context)
      : PointModel(options, context), training_(options), sampling_(PairSampling::from(options)) {}

  const Dataset& prepare(const Options& data) override {
    data_ = context().read<GraphDataset>(data, "a hierarchy, network, wordnet or generated_graph");
    const Graph& graph = data_->graph;
    Random random(context().data.seed, "weights");
    source_.emplace(graph, graph.pairs.edges(), data_->weights, sampling_, random);
    setup_ = graph.save();
    if (data_->validation.size() > 0) {
      seen_in_validation_ = graph.pairs.with(data_->validation);
      validator_.emplace(data_->validation, seen_in_validation_, context().data.seed, epoch_distances);
    }

    if (options().text("start") == "random") {
      start_at_random(graph.nodes(), 1e-3, random);
    } else {
      start_from(structured_start(random));
    }
    add_uncertainty();
    return *data_;
  }

  Archive save_setup() const override { return setup_; }
  void load_setup(const Archive& setup) override {
    setup_ = setup;
    data_ = std::make_unique<GraphDataset>();
    data_->graph = Graph::load(setup);
    Random random(0);
    start_at_random(data_->graph.nodes(), 0, random);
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
    if (!uncertainty_) return training_.train(points(), *source_, epoch);
    training_.train_on_tape(points(), *source_, epoch, [&](const Examples& examples, Index begin, Index end) {
      return uncertainty_->loss(training_.loss(), examples, begin, end, epoch.training().random);
    });
  }

  Metrics validate() override {
    return validator_ ? prefixed("val_", (*validator_)(PointTable(points()))) : Metrics();
  }
  std::string monitored_metric() const override { return "val_map"; }

  Metrics evaluate() override {
    const PointTable table(points());
    const Adjacency& trained = data_->graph.pairs;
    Metrics metrics = shape_scores(table, *data_, context().data.seed);
    metrics.merge(final_scorer(trained, trained)(table));
    if (uncertainty_) metrics.merge(uncertainty_->scores(data_->graph));
    if (data_->test.size() + data_->validation.size() == 0) return metrics;
    const Adjacency all = trained.with(data_->validation).with(data_->test);
    const LinkScorer on_test = final_scorer(data_->test, all);
    metrics.merge(prefixed("test_", on_test(table)));
    if (!validator_) return metrics;
    const LinkScorer on_validation = final_scorer(data_->validation, seen_in_validation_);
    metrics.merge(prefixed("val_", on_validation(table)));
    if (!metrics.contains("val_auc")) return metrics;
    const FermiDirac decoder = on_validation.fit(table);
    metrics["fermi_dirac_r"] = decoder.r;
    metrics["fermi_dirac_t"] = decoder.t;
    if (metrics.contains("test_auc")) metrics["test_link_loss"] = on_test.loss(table, decoder);
    return metrics;
  }

  Embedding embedding() override { return {data_->graph.names.all(), points()}; }

  std::vector<std::string> headline_metrics() const override { return {"test_map", "map"}; }

  std::vector<Picture> pictures(const Embedding& points) override {
    std::vector<Picture> all{graph_picture(*data_, points)};
    if (!uncertainty_) return all;
    std::get<Scatter>(all[0].content).radii = uncertainty_->radii(0.5);
    all[0].caption +=
        " A circle has the radius that holds half of a point's law. They are drawn for the most prominent "
        "points.";
    std::ranges::move(uncertainty_->charts(data_->graph), std::back_inserter(all));
    return all;
  }

  std::map<std::string, std::string> tables() override {
    if (!uncertainty_) return {};
    return {{"uncertainty.tsv", uncertainty_->table(data_->graph)}};
  }

  std::string file_source() const override {
    return data_->graph.kind.is_hierarchy ? "hierarchy" : "network";
  }

  // Links that the run was trained on are not held out, so they are scored apart.
  Metrics evaluate_on(const Options& data) override {
    const Graph& graph = data_->graph;
    EdgeList list = read_edge_list(data, context().data.log, graph.names);
    if (list.names.size() > graph.nodes()) {
      throw InputError(
          "{}: received the node {}, expected those that the run was trained on; `horo apply` places new "
          "ones",
          list.source, excerpt(list.names[graph.nodes()]));
    }
    GraphKind kind = graph.kind;
    kind.closed = data.has("closure") && data.flag("closure");
    kind.reversed = data.has("reverse") && data.flag("reverse");
    std::array<std::vector<Edge>, 2> unseen_and_seen;
    for (const Edge& pair : Graph::from(std::move(list), kind, context().data.log).pairs.edges())
      unseen_and_seen.at(graph.pairs.contains(pair) ? 1 : 0).push_back(pair);
    const Adjacency unseen(graph.nodes(), unseen_and_seen[0]);
    const Adjacency seen(graph.nodes(), unseen_and_seen[1]);
    const Adjacency all = graph.pairs.with(unseen);
    const PointTable table(points());
    Metrics metrics = final_scorer(seen, all)(table);
    metrics.merge(prefixed("test_", final_scorer(unseen, all)(table)));
    return metrics;
  }

  void apply(const Options& data, std::ostream& out) override {
    const Graph graph = extended(data_->graph, data, context().data.log);
    if (graph.nodes() == points().rows())
      throw InputError("{} has only nodes that the run was trained on, expected edges of new ones",
                       data.text("path"));
    write_embedding(out, place_newcomers(graph, points(), training_.loss(), sampling_, context().data.seed));
  }

 private:
  void add_uncertainty() {
    if (options().flag("uncertainty")) uncertainty_.emplace(options(), points(), data_->graph.pairs.size());
  }

  Tensor structured_start(Random& random) const {
    const Graph& graph = data_->graph;
    const auto made_by = [&](const auto& layout) {
      return layout(graph, *context().manifold, options().integer("dim"), context().data.dtype,
                    options().number("start_scale"), random);
    };
    const std::string start = options().text("start");
    if (start == "hops") return made_by(lay_out_by_hops);
    Tensor forest = made_by(lay_out_forest);
    if (start == "forest" || graph.kind.is_hierarchy) return forest;
    const Tensor by_hops = made_by(lay_out_by_hops);
    const LinkScorer on_training(graph.pairs, graph.pairs, context().data.seed, epoch_distances);
    const auto map_of = [&](const Tensor& points) { return on_training(PointTable(points)).at("map"); };
    return map_of(by_hops) > map_of(forest) ? by_hops : forest;
  }

  LinkScorer final_scorer(const Adjacency& links, const Adjacency& related) const {
    LinkScorer scorer(links, related, context().data.seed, final_distances);
    if (scorer.samples_anchors())
      context().data.log.note(
          fmt::format("ranks are of a sample of {}", counted(scorer.ranked_anchors(), "node")));
    return scorer;
  }

  PairTraining training_;
  PairSampling sampling_;
  std::unique_ptr<GraphDataset> data_;
  Archive setup_;
  std::optional<GraphPairs> source_;
  Adjacency seen_in_validation_;
  std::optional<LinkScorer> validator_;
  std::optional<Uncertainty> uncertainty_;
};

}  // namespace

void register_embedding(Registry& registry) {
  const std::vector<Option> own{
      {"dim", type::integer(1, 4096), "10", "The dimension of the space."},
      {"start", type::choice({"structure", "forest", "hops", "random"}), "structure",
       "Points start along a spanning forest, where their distances follow the hops, or at random near the "
       "origin. structure is the forest for a hierarchy, and for a network whichever of the two ranks its "
       "links better."},
      {"start_scale", type::positive(), "1", "The size of that start. At 1, a link is 1 or 2 long."},
  };
  registry.add<ModelKind>("graph_embedding",
                          "One point for each node of a hierarchy or network, nearest to its relatives.",
                          own + PairSampling::options() + PairTraining::options() + Uncertainty::options(),
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<GraphEmbedding>(options, context);
                          });
}

}  // namespace horo
