
#include <fmt/format.h>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/embedding/uncertainty.hpp>

namespace horo {
namespace {

// The properties that s is compared with: the degree, and in a hierarchy the depth.
std::map<std::string, std::vector<double>> traits_of(const Graph& graph) {
  std::map<std::string, std::vector<double>> traits;
  const Adjacency neighbours = graph.neighbours();
  for (Index node = 0; node < graph.nodes(); ++node)
    traits["degree"].push_back(static_cast<double>(neighbours.degree(node)));
  if (graph.kind.is_hierarchy) {
    const std::vector<Node> depth = depths(graph.parents);
    traits["depth"].assign(depth.begin(), depth.end());
  }
  return traits;
}

}  // namespace

std::vector<Option> Uncertainty::options() {
  return {
      {"uncertainty", type::flag(), "false",
       "Whether each node learns a distribution (centre a, concentration s) instead of a point. It trains "
       "through the tape."},
      {"prior_radius", type::positive(), "1",
       "With uncertainty: the prior's radius, roughly how far a node without pairs may lie from its centre."},
  };
}

Uncertainty::Uncertainty(const Options& options, Tensor points, Index pairs)
    : points_(std::move(points)),
      log_gains_(Tensor::zeros({points_.rows()}, points_.dtype()).track()),
      prior_deviation_(options.number("prior_radius") / std::sqrt(points_.width())),
      pairs_(pairs) {
  if (const Manifold& manifold = *points_.manifold(); !manifold.is_flat())
    manifold.require(Ability::hyperbolic_coordinates, options.where("uncertainty"));
}

Tensor Uncertainty::s_of(const Tensor& log_gains) const {
  return concentration_for(prior_deviation_ * prior_deviation_ * exp(-log_gains), *points_.manifold(),
                           points_.width());
}

Tensor Uncertainty::loss(const PairLoss& pair_loss, const Examples& examples, Index begin, Index end,
                         Random& random) const {
  // A node that occurs twice in the batch is sampled once.
  Examples local{
      examples.negatives,
      {examples.nodes.begin() + begin * examples.width(), examples.nodes.begin() + end * examples.width()}};
  std::unordered_map<Node, Node> local_index;
  std::vector<Index> nodes;
  for (Node& node : local.nodes) {
    const auto [entry, is_new] = local_index.try_emplace(node, static_cast<Node>(nodes.size()));
    if (is_new) nodes.push_back(node);
    node = entry->second;
  }
  const Tensor draws =
      isotropic_distribution(gather_rows(points_, nodes), s_of(gather_rows(log_gains_, nodes)))
          ->sample(random);

  // Each node's KL counts once an epoch, so a batch takes a proportional random sample of the nodes.
  const double kl_count = static_cast<double>((end - begin) * points_.rows()) / static_cast<double>(pairs_);
  std::vector<Index> kl_nodes(static_cast<Index>(std::ceil(kl_count)));
  for (Index& node : kl_nodes) node = random.below(points_.rows());
  const Tensor origin = Tensor::zeros({points_.width()}, points_.dtype()).on(points_.manifold());
  const Tensor kl = kl_divergence(*isotropic_distribution(origin, s_of(gather_rows(log_gains_, kl_nodes))),
                                  *isotropic_distribution(origin, s_of(Tensor::scalar(0))));
  return local.loss(pair_loss, draws, 0, end - begin) + kl_count * mean(kl);
}

Metrics Uncertainty::scores(const Graph& graph) const {
  Metrics metrics;
  for (const auto& [name, values] : traits_of(graph)) {
    // The correlation of constant values is undefined, and is reported as 0.
    metrics[fmt::format("s_{}_spearman", name)] = spearman(log_gains_.to_vector(), values).value_or(0);
  }
  return metrics;
}

std::vector<Picture> Uncertainty::charts(const Graph& graph) const {
  const Tensor s = s_of(log_gains_);
  std::vector<Picture> all;
  for (const auto& [name, values] : traits_of(graph)) {
    const bool is_degree = name == "degree";
    std::map<double, std::vector<double>> groups;
    for (Index node = 0; node < graph.nodes(); ++node)
      groups[is_degree ? std::exp2(std::floor(std::log2(values[node]))) : values[node]].push_back(s.at(node));
    Series series;
    for (auto& [value, members] : groups) {
      std::ranges::sort(members);
      series.x.push_back(value);
      series.low.push_back(members[members.size() / 4]);
      series.y.push_back(members[members.size() / 2]);
      series.high.push_back(members[3 * members.size() / 4]);
    }
    all.push_back(
        {"s_by_" + name, "Concentration by " + name,
         fmt::format("The median and the interquartile range{}. A higher s means a more certain position.",
                     is_degree ? ", for degrees rounded down to a power of 2" : ""),
         Chart{name, "s", {series}, is_degree}});
  }
  return all;
}

std::vector<double> Uncertainty::radii(double probability) const {
  return isotropic_distribution(points_, s_of(log_gains_))
      ->radial_quantile(Tensor::scalar(probability))
      .to_vector();
}

Frame Uncertainty::table(const Graph& graph) const {
  Frame frame{.row_names = graph.names.all()};
  frame.add_numbers("s", s_of(log_gains_).to_vector())
      .add_numbers("radius_50", radii(0.5))
      .add_numbers("radius_95", radii(0.95));
  return frame;
}

}  // namespace horo
