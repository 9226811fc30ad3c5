#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/common/graph_picture.hpp>
#include <horo/models/common/network_model.hpp>
#include <horo/models/taxonomy/parent_links.hpp>
#include <horo/models/taxonomy/parent_ranker.hpp>
#include <horo/models/taxonomy/taxonomy.hpp>

namespace horo {

namespace {

// What the ranker and the points say of the candidates of some things.
struct Ranking {
  std::vector<std::vector<Node>> nodes;
  // [things, slots + 1], from ParentRanker.
  std::vector<double> log_probabilities;
  std::vector<std::vector<double>> distances;

  // The distances share out anew the probability that the ranker gives to the candidates together.
  Proposals proposals(double distance_weight) const {
    Proposals all(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].empty()) continue;
      const double* own = &log_probabilities[i * (ParentEvidence::slots + 1)];
      const double nearest = std::ranges::min(distances[i]);
      double total = 1e-300;
      for (std::size_t k = 0; k < nodes[i].size(); ++k)
        total += all[i]
                     .emplace_back(ScoredNode{
                         nodes[i][k], std::exp(own[k] - distance_weight * (distances[i][k] - nearest))})
                     .score;
      for (ScoredNode& each : all[i]) each.score *= -std::expm1(own[ParentEvidence::slots]) / total;
      all[i] = best_of(std::move(all[i]), ParentEvidence::slots);
    }
    return all;
  }
};

// The mean of -ln of the probability of a thing's parents together, or of none being proposed.
double log_loss(const Proposals& proposals, const std::vector<std::vector<Node>>& true_parents) {
  std::vector<double> losses(proposals.size());
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    double of_parents = 0;
    double of_none = 1;
    for (const auto& [node, probability] : proposals[i]) {
      of_parents += std::ranges::count(true_parents[i], node) > 0 ? probability : 0;
      of_none -= probability;
    }
    losses[i] = -std::log(std::max(of_parents > 0 ? of_parents : of_none, 1e-12));
  }
  return mean_of(losses);
}

class Taxonomy final : public NetworkModel {
 public:
  Taxonomy(const Options& options, const ModelContext& context)
      : NetworkModel(options, context, options.integer("dim")) {}

  const Dataset& prepare(const Options& source) override {
    // The ranker has a few hundred weights, and more examples would add only memory.
    constexpr Index most_leaves = 20'000;
    data_ = context().read<AttributedGraph>(source, "an attributed_hierarchy");
    if (!graph().kind.is_hierarchy)
      throw InputError("{}: received '{}', expected an attributed_hierarchy for this model",
                       source.where("type"), source.text("type"));
    {
      const DeviceScope on_cpu(Device::cpu);
      whitening_ = Whitening::of(gather_rows(data_->features, data_->labelled.train));
      vectors_ = whitening_(data_->features);
    }
    held_out_ = data_->validation.with(data_->test);
    build();
    const ParentEvidence& evidence =
        training_evidence_.emplace(vectors_, graph().parents, data_->labelled.train);
    leaves_ = Random(context().data.seed, "leaves").subset_of(leaves_of(graph().parents), most_leaves);
    of_leaves_ = evidence.for_vectors(vectors_of(leaves_), leaves_);
    of_validation_ = evidence.for_vectors(vectors_of(data_->labelled.validation));
    ranker_->fit_scaling(of_leaves_);
    edges_ = graph().parents.edges();
    return *data_;
  }

  Archive save_setup() const override {
    Archive setup = graph().save();
    setup.put_all("features.", data_->encoding.save());
    setup.put("held_out", edges_as_tensor(held_out_));
    setup.put("centre", whitening_.centre);
    setup.put("axes", whitening_.axes);
    setup.put("vectors", vectors_);
    return setup;
  }
  void load_setup(const Archive& setup) override {
    data_ = std::make_unique<AttributedGraph>();
    data_->graph = Graph::load(setup);
    data_->encoding = TableEncoding::load(setup.under("features."));
    held_out_ = edges_in_tensor(setup.tensor("held_out"), graph().nodes());
    whitening_ = {setup.tensor("centre"), setup.tensor("axes")};
    vectors_ = setup.tensor("vectors");
    build();
  }
  Archive save_state() const override {
    Archive state = NetworkModel::save_state();
    state.put_number("distance_weight", distance_weight_);
    return state;
  }
  void load_state(const Archive& state) override {
    NetworkModel::load_state(state);
    distance_weight_ = state.number("distance_weight");
  }

  // The two networks learn apart: the encoder fits its training pairs too well for the ranker to judge it by
  // them.
  void train(Epoch& epoch) override {
    epoch.train_on_batches(std::ssize(leaves_), [&](std::span<const Index> rows, const Pass& pass) {
      return ranking_loss(rows, pass) + placing_loss(rows, pass);
    });
  }

  // It also sets the weight of the distance, which is part of the state that is kept.
  Metrics validate() override {
    const std::vector<Index>& nodes = data_->labelled.validation;
    if (nodes.empty()) return {};
    const Ranking ranking = rank(of_validation_, vectors_of(nodes), encode(vectors_));
    const auto truth = lists_in(data_->validation, nodes);
    distance_weight_ = std::ranges::min({0.0, 0.1, 0.2, 0.35, 0.5, 0.75}, {}, [&](double weight) {
      return log_loss(ranking.proposals(weight), truth);
    });
    const Proposals proposals = ranking.proposals(distance_weight_);
    Metrics metrics = proposal_scores(proposals, truth, graph().parents).metrics;
    metrics["loss"] = log_loss(proposals, truth);
    return prefixed("val_", metrics);
  }
  std::string monitored_metric() const override { return "val_loss"; }
  std::vector<std::string> headline_metrics() const override { return {"test_mrr", "val_mrr"}; }
  MetricDirections metric_directions() const override {
    MetricDirections all{{"loss", Direction::minimise}};
    for (const char* name : {"mrr", "hits_at_1", "hits_at_5", "wu_palmer"}) all[name] = Direction::maximise;
    return all;
  }

  Metrics evaluate() override {
    Metrics metrics = validate();
    metrics["distance_weight"] = distance_weight_;
    const std::vector<Index>& nodes = data_->labelled.test;
    if (nodes.empty()) return metrics;
    metrics.merge(prefixed("test_", scores_of(nodes, data_->test).metrics));
    metrics["test_distance_mrr"] =
        proposal_scores(by_distance(nodes), lists_in(data_->test, nodes), graph().parents).metrics.at("mrr");
    return metrics;
  }

  Baselines baselines() override {
    const bool has_test = !data_->labelled.test.empty();
    const std::vector<Index>& nodes = has_test ? data_->labelled.test : data_->labelled.validation;
    if (nodes.empty()) return {};
    const std::string prefix = has_test ? "test_" : "val_";
    Baselines all{prefix + "mrr", "node", prefixed(prefix, scores_of(nodes, held_out_)),
                  taxonomy_baselines(*data_, nodes, held_out_),
                  "A small hierarchy has few leaves to learn from; try more train.epochs, or other features"};
    for (Baseline& method : all.methods) method.scores = prefixed(prefix, method.scores);
    return all;
  }

  Embedding embedding() override { return {graph().names.all(), encode(vectors_)}; }
  std::vector<std::string> display_names() const override { return graph().names.display_names(); }
  std::vector<Picture> pictures(const Embedding& points) override {
    GraphDataset whole;
    whole.graph = graph();
    whole.graph.parents = graph().parents.with(held_out_);
    Picture picture = graph_picture(whole, points);
    std::get<Scatter>(picture.content).is_map = true;
    return {picture};
  }

  std::unique_ptr<FittedLinkModel> link_predictor() const override {
    return std::make_unique<ParentLinks>(
        graph(), held_out_,
        [this, evidence = all_evidence()](std::span<const Index> nodes,
                                          const std::vector<std::vector<Node>>& also) {
          return propose(evidence, vectors_of(nodes), nodes, also);
        });
  }

  Embedding transform(const Options& source) override {
    const Samples things = read(source, Labels::ignored);
    return {things.all_names(), encode(things.features)};
  }

  Frame predict(const Options& source) override {
    constexpr std::size_t shown = 5;
    const Samples things = read(source, Labels::ignored);
    const Proposals proposals = propose(all_evidence(), things.features);
    const auto column = [&](std::size_t k, const auto& cell, const auto& missing) {
      std::vector cells(proposals.size(), missing);
      for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = k < proposals[i].size() ? cell(proposals[i][k]) : missing;
      return cells;
    };
    const auto add_names = [&](Frame& frame, const char* ending, const std::vector<std::string>& names) {
      for (std::size_t k = 0; k < shown && !names.empty(); ++k)
        frame.add_texts(fmt::format("parent{}{}", k + 1, ending),
                        column(k, [&](ScoredNode each) { return names[each.node]; }, std::string()));
    };
    Frame frame{.row_names = things.all_names()};
    add_names(frame, "", graph().names.all());
    for (std::size_t k = 0; k < shown; ++k)
      frame.add_numbers(fmt::format("score{}", k + 1),
                        column(k, [](ScoredNode each) { return each.score; }, 0.0));
    add_names(frame, "_name", display_names());
    return frame;
  }

  Metrics evaluate_on(const Options& source) override {
    if (!source.has("labels"))
      throw InputError(
          "{}: received new things alone, expected data.labels=FILE too, with `name, parent` rows",
          source.where("path"));
    const Samples things = read(source, Labels::required);
    std::vector<std::vector<Node>> truth;
    for (const std::string& name : things.labels) {
      if (truth.emplace_back(1, graph().names.find_by_either_name(name)).front() == no_node)
        throw InputError("{}: received the parent {} for {}, expected a node of the hierarchy.{}",
                         source.text("labels"), excerpt(name), excerpt(things.name(std::ssize(truth) - 1)),
                         suggestion(name, graph().names.all()));
    }
    return prefixed("test_", proposal_scores(propose(all_evidence(), things.features), truth,
                                             graph().parents.with(held_out_))
                                 .metrics);
  }

 private:
  const Graph& graph() const { return data_->graph; }

  void build() {
    encoder_ = own("encoder", std::make_unique<Sequential>(layer_context({vectors_.width()}),
                                                           options().sections("layers")));
    if (!encoder_->output().manifold)
      throw InputError("{}: received layers that give {}, expected points; end them with exp_map",
                       options().where("layers"), encoder_->output().description());
    ranker_ = own("ranker", std::make_unique<ParentRanker>(layer_context({ParentEvidence::features}),
                                                           options().integer("width")));
  }

  Tensor vectors_of(std::span<const Index> nodes) const {
    const DeviceScope on_cpu(Device::cpu);
    return gather_rows(vectors_, nodes);
  }

  // With their features whitened.
  Samples read(const Options& source, Labels labels) const {
    const DeviceScope on_cpu(Device::cpu);
    Samples things = data_->encoding.read(source, labels, context().data);
    things.make_dense();
    things.features = whitening_(things.features);
    return things;
  }

  // For new things, the held-out leaves are as good as the others.
  ParentEvidence all_evidence() const {
    Adjacency parents = graph().parents.with(held_out_);
    const Adjacency children = parents.reversed();
    std::vector<Index> known = indices(graph().nodes());
    std::erase_if(known, [&](Index node) { return parents.degree(node) + children.degree(node) == 0; });
    return {vectors_, std::move(parents), std::move(known)};
  }

  Tensor encode(const Tensor& vectors, const Pass& pass) const {
    return encoder_->forward(cast(vectors, context().data.dtype), pass);
  }
  Tensor encode(const Tensor& vectors) const {
    return in_batches(FeatureMatrix(vectors), [&](const Tensor& some) { return encode(some, {}); }, 4096);
  }

  Tensor ranking_loss(std::span<const Index> rows, const Pass& pass) const {
    constexpr Index width = ParentEvidence::slots + 1;
    std::vector<double> marks(rows.size() * width);
    for (Index i = 0; i < std::ssize(rows); ++i) {
      const std::vector<Node>& nodes = of_leaves_.nodes[rows[i]];
      const std::span own = std::span(marks).subspan(i * width, width);
      std::ranges::transform(nodes, own.begin(), [&](Node node) {
        return graph().parents.contains({static_cast<Node>(leaves_[rows[i]]), node}) ? 1 : 0;
      });
      own.back() = std::ranges::max(own) == 0 ? 1 : 0;
    }
    const Tensor targets({std::ssize(rows), width}, marks, context().data.dtype);
    return -mean(dot(targets, ranker_->log_probabilities(of_leaves_, rows, pass)) / sum(targets, 1));
  }

  // A softmax of -distance over some nodes that the batch shares: its own parents, candidates, and random
  // nodes.
  Tensor placing_loss(std::span<const Index> rows, const Pass& pass) const {
    constexpr double never = -1e4;
    Random& random = *pass.random;
    std::vector<Index> children;
    std::vector<Index> others;
    for (std::size_t i = 0; i < 2 * rows.size(); ++i) {
      const Edge edge = edges_[random.below(std::ssize(edges_))];
      children.push_back(edge.from);
      others.push_back(edge.to);
    }
    for (const Index row : rows) {
      const std::vector<Node>& nodes = of_leaves_.nodes[row];
      for (int k = 0; k < 2; ++k) {
        if (!nodes.empty()) others.push_back(nodes[random.below(std::ssize(nodes))]);
        others.push_back(data_->labelled.train[random.below(std::ssize(data_->labelled.train))]);
      }
    }
    std::vector<double> offsets(children.size() * others.size());
    for (std::size_t i = 0; i < children.size(); ++i) {
      for (std::size_t k = 0; k < others.size(); ++k) {
        const Edge pair{static_cast<Node>(children[i]), static_cast<Node>(others[k])};
        if (k != i && (pair.from == pair.to || graph().parents.contains(pair)))
          offsets[i * others.size() + k] = never;
      }
    }
    const Tensor points = encode(vectors_of(children), pass);
    const Tensor distances = points.manifold()->pairwise_distance(points, encode(vectors_of(others), pass));
    return cross_entropy(Tensor(distances.shape(), offsets, distances.dtype()) - distances / temperature(),
                         indices(std::ssize(children)));
  }

  double temperature() const { return options().number("temperature"); }

  Ranking rank(const Candidates& candidates, const Tensor& things, const Tensor& node_points) const {
    const std::vector<Index> rows = indices(things.rows());
    Ranking ranking{candidates.nodes, {}, std::vector<std::vector<double>>(rows.size())};
    constexpr Index batch = 256;
    const Tensor points = encode(things);
    for (Index first = 0; first < things.rows(); first += batch) {
      const std::span some = std::span(rows).subspan(first, std::min(batch, things.rows() - first));
      std::ranges::copy(ranker_->log_probabilities(candidates, some, {}).to_vector(),
                        std::back_inserter(ranking.log_probabilities));
      std::vector<Index> from;
      std::vector<Index> to;
      for (const Index row : some) {
        from.insert(from.end(), candidates.nodes[row].size(), row);
        to.insert(to.end(), candidates.nodes[row].begin(), candidates.nodes[row].end());
      }
      const std::vector<double> distances =
          points.manifold()->distance(gather_rows(points, from), gather_rows(node_points, to)).to_vector();
      for (std::size_t k = 0; k < from.size(); ++k)
        ranking.distances[from[k]].push_back(distances[k] / temperature());
    }
    return ranking;
  }

  // In parts, since the evidence of a thing takes 8 kB.
  Proposals propose(const ParentEvidence& evidence, const Tensor& things, std::span<const Index> selves = {},
                    const std::vector<std::vector<Node>>& also = {}) const {
    constexpr Index part = 4096;
    const Tensor node_points = encode(vectors_);
    Proposals all;
    for (Index first = 0; first < things.rows(); first += part) {
      const std::vector<Index> rows = [&] {
        std::vector<Index> some(std::min(part, things.rows() - first));
        std::iota(some.begin(), some.end(), first);
        return some;
      }();
      const Tensor own = gather_rows(things, rows).to(Device::cpu);
      const Candidates candidates =
          evidence.for_vectors(own, selves.empty() ? selves : selves.subspan(first, rows.size()),
                               also.empty() ? also : picked(also, rows));
      std::ranges::move(rank(candidates, own, node_points).proposals(distance_weight_),
                        std::back_inserter(all));
    }
    return all;
  }

  ItemScores scores_of(std::span<const Index> nodes, const Adjacency& truth) const {
    return proposal_scores(propose(training_evidence_.value(), vectors_of(nodes)), lists_in(truth, nodes),
                           graph().parents);
  }

  Proposals by_distance(std::span<const Index> nodes) const {
    const PointSet points(encode(vectors_));
    const auto is_known = [&](Node, Node other) {
      return std::ranges::binary_search(data_->labelled.train, other);
    };
    Proposals all;
    for (const auto& list : nearest_points(points, points, std::vector<Node>(nodes.begin(), nodes.end()),
                                           scored_proposals, is_known)) {
      all.emplace_back();
      for (const Node node : list) all.back().push_back({node, 0});
    }
    return all;
  }

  /// After `load_setup`, it holds only the training graph and the encoding.
  std::unique_ptr<AttributedGraph> data_;
  Adjacency held_out_;
  Whitening whitening_;
  /// Of all nodes, whitened, on the host.
  Tensor vectors_;
  Sequential* encoder_ = nullptr;
  ParentRanker* ranker_ = nullptr;
  double distance_weight_ = 0;

  std::optional<ParentEvidence> training_evidence_;
  /// The ranker's examples. They are leaves, as new things are.
  std::vector<Index> leaves_;
  Candidates of_leaves_;
  Candidates of_validation_;
  std::vector<Edge> edges_;
};

}  // namespace

void register_taxonomy(Registry& registry) {
  Option layers = layers_option("The encoder, from a thing's whitened features to its point.");
  layers.fallback = "[{type: dropout, rate: 0.3}, linear, exp_map]";
  registry.add<ModelKind>(
      "taxonomy", "Places new things in a hierarchy from their features, and proposes their parents.",
      {{"dim", type::integer(1, 4096), "64", "The dimension of the points."},
       layers,
       {"temperature", type::positive(), "0.1", "It divides the distances in the encoder's loss."},
       {"width", type::integer(1, 4096), "32", "The hidden units of the network that ranks the candidates."}},
      [](const Options& options, const ModelContext& context) {
        return std::make_unique<Taxonomy>(options, context);
      });
}

}  // namespace horo
