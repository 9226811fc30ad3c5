#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/metrics/threshold_scores.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/link_baselines.hpp>
#include <horo/models/common/graph_picture.hpp>
#include <horo/models/cones/cone_descent.hpp>
#include <horo/models/cones/cone_links.hpp>
#include <horo/models/cones/cone_pairs.hpp>
#include <horo/models/cones/cone_start.hpp>
#include <horo/models/cones/cones.hpp>
#include <horo/models/embedding/layout.hpp>
#include <horo/models/embedding/node_model.hpp>

namespace horo {

namespace {

Cone cone_in(const Options& options, const Manifold& manifold) {
  if (manifold.is_flat()) return {Cone::Kind::order, 0};
  manifold.require(Ability::hyperbolic_coordinates, "the model cones");
  if (manifold.learns_curvature())
    throw InputError("geometry.learn_c: received true, expected false, since no cone depends on c");
  if (options.integer("dim") < 2)
    throw InputError("{}: received 1, expected at least 2 for a hyperbolic cone", options.where("dim"));
  const std::string& name = options.text("cone");
  const Cone usual = name == "umbral"      ? Cone{Cone::Kind::umbral, 0.3}
                     : name == "penumbral" ? Cone{Cone::Kind::penumbral, 2}
                                           : Cone{Cone::Kind::entailment, 0.1};
  return {usual.kind, options.has("size") ? options.number("size") : usual.size};
}

// Otherwise the best F1 is that of accepting nearly everything.
bool is_informative(double auc, Index true_pairs) {
  return auc > std::min(0.95, 0.5 + std::max(0.1, 2.5 * standard_error_of_chance_auc(true_pairs)));
}

class Cones final : public NodeModel {
 public:
  Cones(const Options& options, const ModelContext& context)
      : NodeModel(options, context),
        loss_{cone_in(options, *context.manifold), options.text("loss") == "published",
              options.number("margin")} {}

  const Dataset& prepare(const Options& source) override {
    read_data(source, "a partial_order, hierarchy or wordnet");
    if (!graph().kind.is_hierarchy || !graph().kind.directed)
      throw InputError("{}: received {}, expected a directed hierarchy for this model", source.where("type"),
                       graph().kind.is_hierarchy ? "data.directed=false" : excerpt(source.text("type")));
    source_.emplace(pairs_of(graph(), graph().pairs.edges()));
    draw_scored_pairs();
    Random random(context().data.seed, "weights");
    const Manifold& manifold = *context().manifold;
    const Index dim = options().integer("dim");
    const double room = manifold.is_flat()
                            ? 0
                            : std::sqrt(manifold.c()) * largest_start_radius(manifold, context().data.dtype);
    const Tensor start = options().text("start") == "random"
                             ? random_cones(loss_.cone, graph().nodes(), dim, random)
                             : nested_cones(loss_.cone, graph().parents, dim, room, random);
    start_at(
        manifold.project(cast(from_cone_coordinates(loss_.cone, manifold, start), context().data.dtype)));
    validate();
    return data();
  }

  Archive save_state() const override {
    Archive state = NodeModel::save_state();
    state.put_number("threshold", threshold_);
    return state;
  }
  void load_state(const Archive& state) override {
    NodeModel::load_state(state);
    threshold_ = state.number("threshold");
  }

  void train(Epoch& epoch) override {
    const PointSet set(points());
    const PairEpoch pairs{epoch, *source_, set, options().number("angular_rate")};
    if (!options().flag("fused") || !epoch.training().optimizer->is_plain_descent()) {
      return pairs.train_on_tape([&](const Examples& examples, Index begin, Index end, Random&) {
        return loss_(points(), examples, begin, end);
      });
    }
    const ConeDescent descent(points(), loss_);
    pairs.train_fused(descent, options().flag("lock_free"));
    const Tensor trained = descent.points();
    std::ranges::copy(trained.bytes(), points().bytes().begin());
  }

  // It also sets the threshold, which is part of the state that is kept.
  Metrics validate() override {
    if (validation_.links.empty()) return {};
    const auto [of_true, of_false] = energies(validation_);
    threshold_ =
        is_informative(auc(of_true, of_false), std::ssize(of_true)) ? best_threshold(of_true, of_false) : 0;
    return prefixed("val_", threshold_scores(of_true, of_false, threshold_).metrics);
  }
  std::string monitored_metric() const override { return "val_f1"; }
  std::vector<std::string> headline_metrics() const override { return {"test_f1", "val_f1", "train_f1"}; }
  MetricDirections metric_directions() const override {
    MetricDirections all;
    for (const char* name : {"f1", "precision", "recall", "auc"}) all[name] = Direction::maximise;
    return all;
  }

  Metrics evaluate() override {
    Metrics metrics = validate();
    metrics.merge(prefixed("test_", scores_of(test_, threshold_).metrics));
    metrics["train_f1"] = scores_of(training_, 0).metrics.at("f1");
    metrics["threshold"] = threshold_;
    return metrics;
  }

  Baselines baselines() override {
    const std::string prefix = prefix_of_scored_links(data());
    if (prefix.empty()) return {};
    const MarkedPairs& pairs = prefix == "test_" ? test_ : validation_;
    Baselines all{prefix + "f1",
                  "pair",
                  prefixed(prefix, scores_of(pairs, threshold_)),
                  {},
                  data().holds_out_edges
                      ? "Try `horo compare`, or the starter taxonomy if the nodes have names or features"
                      : "Pairs that the training edges imply measure how well the points compress them, and "
                        "not prediction"};
    for (const auto& [name, method, score] : link_heuristics(data())) {
      const bool is_yes_or_no = name == "reachability";
      if (!is_yes_or_no && validation_.links.empty()) continue;
      const double threshold = is_yes_or_no ? -0.5
                                            : best_threshold(score.distances(validation_.links),
                                                             score.distances(validation_.non_links));
      all.methods.push_back(
          {name, method,
           prefixed(prefix, threshold_scores(score.distances(pairs.links), score.distances(pairs.non_links),
                                             threshold))});
    }
    return all;
  }
  std::vector<std::string> warnings_about(const Metrics& scores) const override {
    if (validation_.links.empty() && data().holds_out_edges)
      return {
          "without validation pairs the threshold is 0, which few unseen edges pass; data.validation_path "
          "gives some"};
    if (validation_.links.empty() || is_informative(scores.at("val_auc"), std::ssize(validation_.links)))
      return {};
    return {
        fmt::format("val_auc is {:.3f}, so the cones do not predict the held-out pairs, and the threshold "
                    "stays 0; for a tree, set data.holdout=0",
                    scores.at("val_auc"))};
  }
  NonLinks non_links() const override { return {validation_.non_links, test_.non_links}; }

  std::vector<Picture> pictures(const Embedding& points) override {
    Picture picture = graph_picture(data(), points);
    std::get<Scatter>(picture.content).may_move = false;  // the cones depend on where the origin is
    return {picture};
  }

  std::unique_ptr<FittedLinkModel> link_predictor() const override {
    return std::make_unique<ConeLinks>(graph(), held_out_links().value(), loss_.cone, points(), threshold_);
  }

  std::string file_source() const override { return "partial_order"; }

  Metrics evaluate_on(const Options& source) override {
    MarkedPairs pairs = read_marked_pairs(TextInput::of_setting(source, "path", TextFormat::from(source)),
                                          graph(), context().data.log);
    if (const Index seen =
            std::ranges::count_if(pairs.links, [&](Edge pair) { return graph().pairs.contains(pair); });
        seen > 0)
      context().data.log.warn(fmt::format("the run was trained on {} of the {}", fmt::group_digits(seen),
                                          counted(std::ssize(pairs.links), "true pair")));
    require_no_cycle(graph().parents.with(held_out_links().value()).with({graph().nodes(), pairs.links}),
                     graph().names, source.text("path") + ", with the run's edges");
    Random random(context().data.seed, "evaluation");
    if (pairs.non_links.empty())
      pairs.non_links = false_pairs_beside(held_out_links().value().with({graph().nodes(), pairs.links}))
                            .for_scoring(pairs.links, random);
    return prefixed("test_", scores_of(pairs, threshold_).metrics);
  }

  // With the old points fixed, the problem is small, so its settings need not be options.
  Embedding transform(const Options& source) override {
    constexpr int epochs = 300;
    const Graph larger = with_new_nodes(source);
    const auto first_new = static_cast<Node>(graph().nodes());
    Random random(context().data.seed, "placement");
    const Tensor start = lay_out_new_nodes(larger, points(), random);
    std::vector<Edge> pairs = larger.pairs.edges();
    std::erase_if(pairs, [&](Edge pair) { return std::max(pair.from, pair.to) < first_new; });
    ConePairs examples_of = pairs_of(larger, std::move(pairs));
    const ConeDescent descent(start, loss_, first_new);
    const PointSet set(start);
    Examples examples;
    for (int epoch = 0; epoch < epochs; ++epoch) {
      const double left = static_cast<double>(epochs - epoch) / epochs;
      for (Index block = examples_of.start_epoch(set, 256, false, random, nullptr); block-- > 0;) {
        examples_of.draw(block, random, examples);
        descent.descend(examples, {0.1 * left, options().number("angular_rate") * left});
      }
    }
    const std::vector<std::string>& names = larger.names.all();
    return {{names.begin() + first_new, names.end()}, slice(descent.points(), 0, first_new, larger.nodes())};
  }

 private:
  const Graph& graph() const { return data().graph; }

  Adjacency closure_of(const Adjacency& edges) const {
    return closure_within_limit(edges, options().where("type")).ancestors;
  }

  ConePairs pairs_of(const Graph& hierarchy, std::vector<Edge> pairs) const {
    return {std::move(pairs), hierarchy.parents,
            FalsePairs(options().flag("filter") ? closure_of(hierarchy.parents) : hierarchy.pairs),
            options().integer("negatives"), options().number("siblings")};
  }

  // Its pairs are implied neither by the training edges nor with the help of `held_out`.
  FalsePairs false_pairs_beside(const Adjacency& held_out) const {
    return FalsePairs(closure_of(graph().parents.with(held_out)).with(held_out).with(graph().pairs));
  }

  void draw_scored_pairs() {
    constexpr Index most_training_pairs = 20'000;
    Random random(context().data.seed, "evaluation");
    const FalsePairs false_pairs = false_pairs_beside(data().validation.with(data().test));
    const auto with_false_pairs = [&](std::vector<Edge> links, const std::vector<Edge>& given) {
      std::vector<Edge> non_links = given.empty() ? false_pairs.for_scoring(links, random) : given;
      return MarkedPairs{std::move(links), std::move(non_links)};
    };
    test_ = with_false_pairs(data().test.edges(), data().test_non_links);
    validation_ = with_false_pairs(data().validation.edges(), data().validation_non_links);
    training_ = with_false_pairs(
        picked(graph().pairs.edges(), random.subset(graph().pairs.size(), most_training_pairs)), {});
  }

  std::array<std::vector<double>, 2> energies(const MarkedPairs& pairs) const {
    const Tensor coordinates = to_cone_coordinates(loss_.cone, points().detach());
    return {energies_of(loss_.cone, coordinates, pairs.links),
            energies_of(loss_.cone, coordinates, pairs.non_links)};
  }

  ItemScores scores_of(const MarkedPairs& pairs, double threshold) const {
    if (pairs.links.empty()) return {};
    const auto [of_true, of_false] = energies(pairs);
    return threshold_scores(of_true, of_false, threshold);
  }

  ConeLoss loss_;
  /// A pair is accepted up to this energy.
  double threshold_ = 0;
  std::optional<ConePairs> source_;
  MarkedPairs training_, validation_, test_;
};

}  // namespace

void register_cones(Registry& registry) {
  registry.add<ModelKind>(
      "cones", "One point for each node of a hierarchy, which lies in the cones of its ancestors.",
      {{"dim", type::integer(1, 4096), "10", "The dimension of the space."},
       {"cone", type::choice({"entailment", "umbral", "penumbral"}), "entailment",
        "The kind of cone in hyperbolic space. Flat space always has the cones of order embeddings."},
       {"size", type::positive(), Option::unset,
        "The radius r of umbral cones, the light's height H of penumbral ones, or K of entailment cones; "
        "0.3, 2 or 0.1 if not set."},
       {"start", type::choice({"nested", "random"}), "nested",
        "Whether each point starts in the cone of a parent, or at random."},
       {"loss", type::choice({"margin", "published"}), "margin",
        "margin keeps true and false children that far from a cone's boundary; published is the loss of each "
        "cone's paper."},
       {"margin", type::non_negative(), "0.1", "The margin of the loss, in units of energy."},
       {"negatives", type::integer(1, ConeDescent::most_negatives), "7",
        "The number of false pairs for each true one."},
       {"siblings", type::fraction(), "0.1",
        "The fraction of the false pairs whose parent is a sibling of the true parent or of the child. The "
        "rest have a random end."},
       {"filter", type::flag(), "true",
        "Whether a pair that the training edges imply is never taken as false, even with "
        "data.closure=false."},
       {"angular_rate", type::fraction(), "0.3",
        "In the fused trainer, in hyperbolic space: a child outside a cone also moves this fraction of the "
        "way to its axis."},
       {"fused", type::flag(), "true", "Whether to use the fused trainer, which needs plain sgd."},
       lock_free_option()},
      [](const Options& options, const ModelContext& context) {
        return std::make_unique<Cones>(options, context);
      });
}

}  // namespace horo
