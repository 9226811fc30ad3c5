#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/common/pair_scorer.hpp>
#include <horo/models/embedding/layout.hpp>
#include <horo/models/embedding/placement.hpp>
#include <horo/models/embedding/point_model.hpp>

namespace horo {

std::vector<Option> PointModel::common_options() {
  const std::vector<Option> own{
      {"dim", type::integer(1, 4096), "10", "The dimension of the space."},
      {"start", type::choice({"structure", "forest", "hops", "random"}), "structure",
       "The initial layout: along a spanning forest, with distances that approximate hop counts, or at "
       "random near the origin. structure is forest for a hierarchy; for a network it is whichever of forest "
       "and hops ranks the links better."},
      {"start_scale", type::positive(), "1", "The scale of the initial layout. At 1, a link is 1 to 2 long."},
  };
  return own + PairTraining::options();
}

PointModel::PointModel(Options options, ModelContext context, const PairSampling& placing)
    : options_(std::move(options)),
      context_(std::move(context)),
      trainer_(options_, *context_.registry),
      placing_(placing) {
  require_scorer_to_suit(options_, *context_.manifold);
}

void PointModel::read_data(const Options& source, std::string_view expected) {
  data_ = context_.read<GraphDataset>(source, expected);
  require_memory_to_train(options_.where("dim"), {data_->graph.nodes(), options_.integer("dim")},
                          context_.data.dtype);
  setup_ = data_->graph.save();
  setup_.put("held_out", edges_as_tensor(data_->validation.with(data_->test).with(data_->implied)));
  if (data_->types.size() > 0) setup_.put_all("types.", data_->types.save());
}

void PointModel::load_setup(const Archive& setup) {
  setup_ = setup;
  data_ = std::make_unique<GraphDataset>();
  data_->graph = Graph::load(setup);
  if (const Archive types = setup.under("types."); !types.empty()) data_->types = NodeTypes::load(types);
  Random random(0);
  points_ = random_start(0, random).track();
}

std::optional<Adjacency> PointModel::held_out_links() const {
  return setup_.has("held_out")
             ? std::optional(edges_in_tensor(setup_.tensor("held_out"), data_->graph.nodes()))
             : std::nullopt;
}

std::vector<std::string> PointModel::warnings_about(const Metrics& scores) const {
  return link_score_warnings(scores, data());
}

void PointModel::start(Random& random) {
  points_ =
      (options_.text("start") == "random" ? random_start(1e-3, random) : structured_start(random)).track();
}

// Within `radius` of the origin along each axis.
Tensor PointModel::random_start(double radius, Random& random) const {
  return context_.manifold->from_tangent(Tensor::uniform({data_->graph.nodes(), options_.integer("dim")},
                                                         -radius, radius, random, context_.data.dtype));
}

Tensor PointModel::structured_start(Random& random) const {
  const Graph& graph = data_->graph;
  const auto made_by = [&](const auto& layout) {
    return layout(graph, *context_.manifold, options_.integer("dim"), context_.data.dtype,
                  options_.number("start_scale"), random);
  };
  const std::string start = options_.text("start");
  if (start == "hops") return made_by(lay_out_by_hops);
  Tensor forest = made_by(lay_out_forest);
  if (start == "forest" || graph.kind.is_hierarchy) return forest;
  const Tensor by_hops = made_by(lay_out_by_hops);
  const LinkScorer on_training(graph.pairs, graph.pairs, context_.data.seed, quick_distances);
  const auto map_of = [&](const Tensor& points) { return on_training(PointSet(points)).at("map"); };
  return map_of(by_hops) > map_of(forest) ? by_hops : forest;
}

Embedding PointModel::transform(const Options& source) {
  const Graph graph = extended(data_->graph, source, context_.data.log);
  if (graph.nodes() == points_.rows())
    throw InputError("{} has only nodes that the run was trained on, expected edges of new ones",
                     source.text("path"));
  return place_new_nodes(graph, points_, trainer_, placing_, context_.data.seed);
}

}  // namespace horo
