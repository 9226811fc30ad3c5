#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/common/pair_scorer.hpp>
#include <horo/models/embedding/layout.hpp>
#include <horo/models/embedding/placement.hpp>
#include <horo/models/embedding/point_model.hpp>
#include <horo/models/links/point_links.hpp>

namespace horo {

namespace {

// The levels of a deep hierarchy start close together, and training is slow to push them apart. In the plane
// the layout already takes most of the room that there is.
double start_scale_in(const Options& options, const Graph& graph) {
  if (options.text("start_scale") != "auto") return options.number("start_scale");
  return options.integer("dim") > 2 ? std::clamp(std::ranges::max(depths(graph.parents)) / 20.0, 1.0, 2.0)
                                    : 1;
}

}  // namespace

std::vector<Option> PointModel::common_options() {
  const std::vector<Option> own{
      {"dim", type::integer(1, 4096), "10", "The dimension of the space."},
      {"start", type::choice({"structure", "forest", "hops", "random"}), "structure",
       "The initial layout: along a spanning forest, with distances that approximate hop counts, or at "
       "random near the origin. structure is forest for a hierarchy; for a network it is whichever of forest "
       "and hops ranks the links better."},
      {"start_scale", type::positive_or("auto"), "1",
       "The scale of the initial layout. At 1, a link is 1 to 2 long. auto is 1, and up to 2 for a hierarchy "
       "of more than 20 levels in more than two dimensions."},
  };
  return own + PairTraining::options();
}

PointModel::PointModel(const Options& options, const ModelContext& context, const PairSampling& placing)
    : NodeModel(options, context), placing_(placing) {
  require_scorer_to_suit(options, *context.manifold);
}

std::vector<std::string> PointModel::warnings_about(const Metrics& scores) const {
  return link_score_warnings(scores, data());
}

void PointModel::load_setup(const Archive& setup) {
  NodeModel::load_setup(setup);
  trainer_.emplace(options(), data().graph.parents, *context().registry);
}

std::map<std::string, double> PointModel::automatic_options() const {
  return {{"start_scale", start_scale_in(options(), data().graph)},
          {"temperature", trainer().temperature()},
          {"angular_rate", trainer().angular_rate()}};
}

void PointModel::start(Random& random) {
  trainer_.emplace(options(), data().graph.parents, *context().registry);
  start_at(options().text("start") == "random" ? random_points(1e-3, random) : structured_start(random));
}

Tensor PointModel::structured_start(Random& random) const {
  const Graph& graph = data().graph;
  const auto made_by = [&](const auto& layout) {
    return layout(graph, *context().manifold, options().integer("dim"), context().data.dtype,
                  start_scale_in(options(), graph), random);
  };
  const std::string start = options().text("start");
  if (start == "hops") return made_by(lay_out_by_hops);
  Tensor forest = made_by(lay_out_forest);
  if (start == "forest" || graph.kind.is_hierarchy) return forest;
  const Tensor by_hops = made_by(lay_out_by_hops);
  const LinkScorer on_training(graph.pairs, graph.pairs, context().data.seed, quick_distances);
  const auto map_of = [&](const Tensor& points) { return on_training(PointSet(points)).at("map"); };
  return map_of(by_hops) > map_of(forest) ? by_hops : forest;
}

Embedding PointModel::transform(const Options& source) {
  return place_new_nodes(with_new_nodes(source), points(), trainer(), placing_, context().data.seed);
}

std::unique_ptr<FittedLinkModel> PointModel::link_predictor() const {
  const Adjacency held_out = held_out_links().value_or(Adjacency(data().graph.nodes(), {}));
  return std::make_unique<PointLinks>(scored_points(), data(), held_out,
                                      data().graph.kind.is_hierarchy ? Adjacency() : held_out,
                                      context().data.seed);
}

}  // namespace horo
