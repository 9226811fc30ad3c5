#include <cmath>

#include <horo/framework/graph/link_split.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/maps.hpp>
#include <horo/models/baselines/link_baselines.hpp>
#include <horo/models/common/pair_scorer.hpp>
#include <horo/models/graph/graph_model.hpp>

namespace horo {

namespace {

// From energies, such as squared distances, to the logits (r - energy) / t. It starts at the r = 2 and t = 1
// of Chami et al. (2019), and learns both, since the scale that suits one geometry need not suit another.
class FermiDiracDecoder final : public Layer {
 public:
  explicit FermiDiracDecoder(const LayerContext& context)
      : Layer(context),
        r_(add_parameter("r", Tensor::scalar(2, context.dtype))),
        log_t_(add_parameter("log_t", Tensor::scalar(0, context.dtype))) {}

  Tensor forward(const Tensor& energies, const Pass& /*pass*/) override {
    return (r_ - energies) * exp(-log_t_);
  }

 private:
  Tensor r_;
  Tensor log_t_;
};

class LinkPrediction final : public GraphModel {
 public:
  LinkPrediction(const Options& options, const ModelContext& context) : GraphModel(options, context) {
    require_scorer_to_suit(options, *context.manifold);
  }

  const Dataset& prepare(const Options& source) override {
    GraphModel::prepare(source);
    const Adjacency& pairs = data().graph.pairs;
    if (pairs.size() == pairs.nodes() * (pairs.nodes() - 1))
      throw InputError("{}: every two nodes are linked, so no negatives exist; expected some unlinked pairs",
                       source.where("path"));
    seen_in_validation_ = pairs.with(data().validation);
    validator_.emplace(data().validation, seen_in_validation_, context().data.seed, quick_distances);
    return data();
  }

  void train(Epoch& epoch) override {
    Random& random = epoch.training().random;
    const double hidden_fraction = options().number("hide");
    if (hidden_fraction == 0) {
      return take_only_step(epoch, std::ssize(links().edges),
                            [&] { return loss_of(encode_own(&random), links().edges, random); });
    }
    // Held-out links are absent from aggregation, so the loss is taken on links that are hidden from it too.
    std::vector<Index> order = indices(std::ssize(links().edges));
    random.shuffle(order);
    const auto hidden = std::span(order).first(
        static_cast<std::size_t>(std::ceil(hidden_fraction * static_cast<double>(order.size()))));
    const auto shown = std::span(order).subspan(hidden.size());
    const SeenGraph rest =
        seen_graph(data().graph.nodes(), picked(links().edges, shown),
                   links().weights.empty() ? links().weights : picked(links().weights, shown));
    take_only_step(epoch, std::ssize(hidden), [&] {
      return loss_of(encode(data().features, rest, &random), picked(links().edges, hidden), random);
    });
  }

  Metrics validate() override {
    return data().validation.size() == 0 ? Metrics()
                                         : prefixed("val_", validator_->auc_alone(scored(encode_own())));
  }
  std::string monitored_metric() const override { return "val_auc"; }
  MetricDirections metric_directions() const override { return link_score_directions(); }
  std::vector<std::string> headline_metrics() const override { return {"test_auc", "val_auc", "auc"}; }

  Metrics evaluate() override {
    const PointSet points = scored(encode_own());
    const Adjacency& trained = data().graph.pairs;
    Metrics metrics = held_out_scores(points, data(), context().data);
    metrics.merge(LinkScorer(trained, trained, context().data.seed, final_distances).auc_alone(points));
    return metrics;
  }

  Baselines baselines() override {
    return link_baselines(scored(encode_own()), data(), context().data.seed, "auc");
  }
  NonLinks non_links() const override { return held_out_non_links(data(), context().data.seed); }

  std::vector<std::string> warnings_about(const Metrics& scores) const override {
    return link_score_warnings(scores, data());
  }

  Metrics evaluate_on(const Options& source) override {
    const AttributedGraph other = read_other(source, GraphTest::links);
    if (other.test.size() == 0)
      throw InputError(
          "{}: received no links to test, expected data.test_path, or a data.holdout that takes at least one",
          source.where("holdout"));
    return held_out_scores(scored(encode_other(other)), other, context().data);
  }

  Embedding embedding() override { return {data().graph.names.all(), encode_own()}; }
  Embedding transform(const Options& source) override {
    const AttributedGraph other = read_other(source);
    return {other.graph.names.all(), encode_other(other)};
  }

 private:
  void complete(Sequential& layers) override {
    if (!layers.output().manifold) layers.add<ExpMap>();
    decoder_ = own("decoder", std::make_unique<FermiDiracDecoder>(layer_context({1})));
  }

  PointSet scored(const Tensor& points) const { return PointSet(points, nearness_of(options())); }

  // Lower for a likelier link.
  Tensor energies(const Tensor& from, const Tensor& to) const {
    if (nearness_of(options()) == Nearness::inner_product) return -dot(from.on(nullptr), to.on(nullptr));
    return has_scorer(options(), "distance") ? from.manifold()->distance(from, to)
                                             : from.manifold()->squared_distance(from, to);
  }

  // Links and unlinked pairs have the same total weight, however many there are of each.
  Tensor loss_of(const Tensor& points, std::span<const Edge> linked, Random& random) {
    const auto mean_loss = [&](std::span<const Edge> pairs, double target) {
      std::vector<Index> from(pairs.size());
      std::vector<Index> to(pairs.size());
      std::ranges::transform(pairs, from.begin(), &Edge::from);
      std::ranges::transform(pairs, to.begin(), &Edge::to);
      const Tensor logits =
          decoder_->forward(energies(gather_rows(points, from), gather_rows(points, to)), {});
      return binary_cross_entropy(logits, Tensor::full(logits.shape(), target, logits.dtype()));
    };
    const Tensor of_links = mean_loss(linked, 1);
    return of_links + mean_loss(draw_non_edges(data().graph.pairs,
                                               options().integer("negatives") * std::ssize(linked), random),
                                0);
  }

  Layer* decoder_ = nullptr;
  Adjacency seen_in_validation_;
  std::optional<LinkScorer> validator_;
};

}  // namespace

std::vector<Option> link_prediction_options() {
  return {
      scorer_option("squared_distance"),
      {"hide", type::fraction(), "0.3",
       "For links: the fraction of the links that each step hides from aggregation and trains on. At 0, all "
       "links are used for both, as in HGCN."},
      {"negatives", type::integer(1, 1000), "1",
       "For links: the number of unlinked pairs drawn for each link."},
  };
}

std::unique_ptr<Model> make_link_prediction(const Options& options, const ModelContext& context) {
  return std::make_unique<LinkPrediction>(options, context);
}

}  // namespace horo
