#include <array>
#include <cmath>

#include <fmt/format.h>

#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/graph/link_split.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/framework/metrics/ranking.hpp>

namespace horo {

namespace {

double softplus_of(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

double is_a_of_nearest_senses(const PointSet& points, const GradedPair& pair) {
  std::vector<Edge> senses;
  for (const Node u : pair.specific) {
    for (const Node v : pair.general) senses.push_back({u, v});
  }
  const Edge nearest =
      std::ranges::min(senses, {}, [&](Edge edge) { return points.distance(edge.from, edge.to); });
  return is_a_score(points, nearest.from, nearest.to);
}

std::vector<Edge> sample_of_links(const Adjacency& links, Index count, Random& random) {
  constexpr Index most_shuffled = 10'000'000;
  // Among so many, a link seldom comes twice.
  if (links.size() > most_shuffled) {
    std::vector<Edge> drawn(count);
    for (Edge& link : drawn) link = links.edge(random.below(links.size()));
    return drawn;
  }
  std::vector<Edge> all = links.edges();
  random.shuffle(all);
  return {all.begin(), all.begin() + std::min(count, links.size())};
}

}  // namespace

double FermiDirac::probability(double distance) const { return 1 / (1 + std::exp((distance - r) / t)); }

double FermiDirac::loss(std::span<const double> link_distances,
                        std::span<const double> other_distances) const {
  const auto half_mean = [&](std::span<const double> distances, double sign) {
    double total = 0;
    for (const double distance : distances) total += softplus_of(sign * (distance - r) / t);
    return total / static_cast<double>(2 * distances.size());
  };
  return half_mean(link_distances, 1) + half_mean(other_distances, -1);
}

// Newton's method on the logit, offset - slope·distance.
FermiDirac FermiDirac::fit(std::span<const double> link_distances, std::span<const double> other_distances) {
  constexpr int most_steps = 50;
  double offset = 0;
  double slope = 0;
  for (int step = 0; step < most_steps; ++step) {
    std::array<double, 2> gradient{};
    std::array<double, 3> hessian{};
    for (const bool is_link : {true, false}) {
      const std::span<const double> distances = is_link ? link_distances : other_distances;
      const auto count = static_cast<double>(distances.size());
      // Platt's targets, just inside 0 and 1, keep the fit finite when the two classes are separable.
      const double target = (is_link ? count + 1 : 1) / (count + 2);
      for (const double distance : distances) {
        const double p = 1 / (1 + std::exp(slope * distance - offset));
        const double error = (p - target) / count;
        const double curvature = p * (1 - p) / count;
        gradient = {gradient[0] + error, gradient[1] - error * distance};
        hessian = {hessian[0] + curvature, hessian[1] - curvature * distance,
                   hessian[2] + curvature * distance * distance};
      }
    }
    const double determinant = hessian[0] * hessian[2] - hessian[1] * hessian[1];
    if (!(determinant > 0) || std::hypot(gradient[0], gradient[1]) < 1e-12) break;
    offset -= (hessian[2] * gradient[0] - hessian[1] * gradient[1]) / determinant;
    slope -= (hessian[0] * gradient[1] - hessian[1] * gradient[0]) / determinant;
  }
  return slope != 0 ? FermiDirac{offset / slope, 1 / slope} : FermiDirac{mean_of(link_distances), 1};
}

double is_a_score(const PointSet& points, Node u, Node v) {
  constexpr double weight_of_level = 1000;
  return -(1 + weight_of_level * (points.norm(v) - points.norm(u))) * points.distance(u, v);
}

LinkScorer::LinkScorer(const Adjacency& links, const Adjacency& related, std::uint64_t seed,
                       double most_distances)
    : links_(links), related_(related), anchors_(all_nodes(links.nodes())) {
  if (links.size() == 0) return;
  Random random(seed, "evaluation");
  std::erase_if(anchors_, [&](Node node) { return links.degree(node) == 0; });
  sample_anchors(most_distances, random);

  // One distance by itself costs about 1000 times as much as one in a scan, but an AUC needs far fewer.
  const Index pairs = std::clamp<Index>(static_cast<Index>(most_distances / 1000), 1000, 200'000);
  sampled_links_ = sample_of_links(links, pairs, random);
  non_links_ = draw_non_edges(related, std::min(pairs, 10 * links.size()), random);
}

void LinkScorer::sample_anchors(double most_distances, Random& random) {
  constexpr Index fewest_anchors = 200;
  const Index most_anchors =
      std::max(fewest_anchors, static_cast<Index>(most_distances / static_cast<double>(links_.nodes())));
  samples_anchors_ = samples_anchors_ || std::ssize(anchors_) > most_anchors;
  anchors_ = sample_of(std::move(anchors_), most_anchors, random);
}

void LinkScorer::limit_anchors(double most_distances) {
  Random random(0, "anchors");
  sample_anchors(most_distances, random);
}

void LinkScorer::set_pairs(std::vector<Edge> links, std::vector<Edge> non_links) {
  sampled_links_ = std::move(links);
  non_links_ = std::move(non_links);
}

ItemScores LinkScorer::scores_by(const auto& nearness) const {
  if (non_links_.empty()) return {};
  ItemScores scores = rank_targets(nearness, links_, related_, anchors_);
  const std::vector<double> of_links = nearness.distances(sampled_links_);
  const std::vector<double> of_others = nearness.distances(non_links_);
  scores.metrics["auc"] = auc(of_links, of_others);
  std::vector<double>& items = scores.items["auc"] = auc_of_each(of_links, of_others);
  // An undirected link is one item, although it is listed both ways.
  const bool is_undirected =
      std::ranges::all_of(sampled_links_, [&](Edge link) { return links_.contains({link.to, link.from}); });
  for (std::size_t i = 0; is_undirected && i < items.size(); ++i) {
    if (sampled_links_[i].from > sampled_links_[i].to) items[i] = NAN;
  }
  return scores;
}

ItemScores LinkScorer::scores(const PointSet& points) const { return scores_by(points); }
ItemScores LinkScorer::scores(const PairScore& score) const { return scores_by(score); }

ItemScores LinkScorer::ranks(const PairScore& score) const {
  return non_links_.empty() ? ItemScores() : rank_targets(score, links_, related_, anchors_);
}

Metrics LinkScorer::operator()(const PointSet& points) const {
  if (non_links_.empty()) return {};
  Metrics metrics = rank_targets(points, links_, related_, anchors_).metrics;
  metrics.merge(auc_alone(points));
  return metrics;
}

Metrics LinkScorer::auc_alone(const PointSet& points) const {
  if (non_links_.empty()) return {};
  return {{"auc", auc(points.distances(sampled_links_), points.distances(non_links_))}};
}

FermiDirac LinkScorer::fit(const PointSet& points) const {
  return FermiDirac::fit(points.distances(sampled_links_), points.distances(non_links_));
}

double LinkScorer::loss(const PointSet& points, const FermiDirac& decoder) const {
  return decoder.loss(points.distances(sampled_links_), points.distances(non_links_));
}

LinkScorer final_scorer(const Adjacency& links, const Adjacency& related, const DataContext& context) {
  LinkScorer scorer(links, related, context.seed, final_distances);
  if (scorer.samples_anchors())
    context.log.note(fmt::format("ranks are of a sample of {}", counted(scorer.ranked_anchors(), "node")));
  return scorer;
}

Metrics held_out_scores(const PointSet& points, const GraphDataset& data, const DataContext& context) {
  if (data.test.size() + data.validation.size() == 0) return {};
  const HeldOutLinks held_out(data);
  const LinkScorer on_test = final_scorer(data.test, held_out.known_in_test, context);
  LinkScorer on_validation = final_scorer(data.validation, held_out.known_in_validation, context);
  if (!data.validation_non_links.empty())
    on_validation.set_pairs(data.validation.edges(), data.validation_non_links);
  Metrics metrics = prefixed("test_", on_test(points));
  if (!data.test_non_links.empty())
    metrics["test_auc"] = auc(points.distances(data.test.edges()), points.distances(data.test_non_links));
  metrics.merge(prefixed("val_", on_validation(points)));
  if (!metrics.contains("val_auc")) return metrics;
  const FermiDirac decoder = on_validation.fit(points);
  metrics["fermi_dirac_r"] = decoder.r;
  metrics["fermi_dirac_t"] = decoder.t;
  if (metrics.contains("test_map")) metrics["test_link_loss"] = on_test.loss(points, decoder);
  return metrics;
}

NonLinks held_out_non_links(const GraphDataset& data, std::uint64_t seed) {
  if (data.test.size() + data.validation.size() == 0) return {};
  const HeldOutLinks held_out(data);
  return {data.validation_non_links.empty()
              ? LinkScorer(data.validation, held_out.known_in_validation, seed, final_distances).non_links()
              : data.validation_non_links,
          data.test_non_links.empty()
              ? LinkScorer(data.test, held_out.known_in_test, seed, final_distances).non_links()
              : data.test_non_links};
}

std::vector<std::string> link_score_warnings(const Metrics& scores, const GraphDataset& data) {
  // Degrees alone give a few points above a half.
  constexpr double least_gain = 0.05;
  if (!scores.contains("test_auc") || data.test.size() == 0) return {};
  const double standard_error =
      standard_error_of_chance_auc(data.graph.kind.directed ? data.test.size() : data.test.size() / 2);
  if (scores.at("test_auc") > 0.5 + std::max(least_gain, 2 * standard_error)) return {};
  return {fmt::format(
      "test_auc is {:.3f}, not clearly above the 0.5 of chance, so the run does not predict links",
      scores.at("test_auc"))};
}

Metrics shape_scores(const PointSet& points, const GraphDataset& data, std::uint64_t seed) {
  Random random(seed, "distortion");
  Metrics metrics{{"distortion", distortion(points, data.graph.neighbours(), random)}};
  const auto correlate = [&](const char* name, const std::vector<double>& x, const std::vector<double>& y) {
    if (const auto correlation = spearman(x, y)) metrics[name] = *correlation;
  };
  if (data.graph.kind.is_hierarchy) {
    const std::vector<Node> depth = depths(data.graph.parents);
    std::vector<double> radii(points.size());
    for (Index node = 0; node < points.size(); ++node) radii[node] = points.radius(node);
    correlate("radius_depth_spearman", radii, {depth.begin(), depth.end()});
  }
  std::vector<double> scores;
  std::vector<double> ratings;
  for (const GradedPair& pair : data.graded_pairs) {
    scores.push_back(is_a_of_nearest_senses(points, pair));
    ratings.push_back(pair.rating);
  }
  correlate("is_a_spearman", scores, ratings);
  return metrics;
}

MetricDirections link_score_directions() {
  return {{"mean_rank", Direction::minimise},  {"link_loss", Direction::minimise},
          {"distortion", Direction::minimise}, {"map", Direction::maximise},
          {"auc", Direction::maximise},        {"spearman", Direction::maximise}};
}

}  // namespace horo
