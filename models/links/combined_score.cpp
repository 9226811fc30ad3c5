#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/links/combined_score.hpp>

namespace horo {

namespace {

// A task's Paths take memory for every node, so it has many anchors.
constexpr Index anchors_per_paths = 256;

// Pairs that stand, by their weights, for all that are not linked in training.
struct WeightedPairs {
  std::vector<Edge> pairs;
  std::vector<double> targets;
  std::vector<double> weights;

  void add(Edge pair, double target, double weight) {
    pairs.push_back(pair);
    targets.push_back(target);
    weights.push_back(weight);
  }
};

// Nearly all of the loss comes from an anchor's likely partners, so those are all taken, and the rest
// sampled.
void add_pairs_of(std::span<const Node> all_anchors, Index most_anchors, const LinkFeatures& features,
                  const Adjacency& validation, const Adjacency& known, Random& random,
                  WeightedPairs& sample) {
  constexpr Index each_kind = 25;
  const std::vector<Node> anchors =
      sample_of(std::vector(all_anchors.begin(), all_anchors.end()), most_anchors, random);
  const auto likely = likely_partners(features, anchors, each_kind, [&](Node anchor, Node other) {
    return anchor != other && !known.contains({anchor, other});
  });
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    const Node anchor = anchors[i];
    const double weight = static_cast<double>(all_anchors.size()) / static_cast<double>(anchors.size());
    for (const Node other : validation[anchor]) sample.add({anchor, other}, 1, weight);
    for (const Node other : likely[i]) sample.add({anchor, other}, 0, weight);
    const Index others = known.non_neighbours(anchor);
    for (Index k = 0; k < each_kind && others > 0; ++k) {
      const Node other = known.non_neighbour(anchor, random.below(others));
      if (!std::ranges::binary_search(likely[i], other))
        sample.add({anchor, other}, 0, weight * static_cast<double>(others) / each_kind);
    }
  }
}

WeightedPairs pairs_to_fit(const LinkFeatures& features, const Adjacency& validation, const Adjacency& known,
                           std::uint64_t seed) {
  std::vector<Node> nodes = all_nodes(known.nodes());
  const auto without_links =
      std::ranges::stable_partition(nodes, [&](Node node) { return validation.degree(node) > 0; });
  Random random(seed, "combined score");
  WeightedPairs sample;
  add_pairs_of({nodes.begin(), without_links.begin()}, 2000, features, validation, known, random, sample);
  add_pairs_of(without_links, 1000, features, validation, known, random, sample);
  return sample;
}

void describe_all(const LinkFeatures& features, std::span<const Edge> pairs,
                  const std::function<void(Index, const LinkFeatures::Row&)>& use) {
  parallel_for(std::ssize(pairs), 64 * anchors_per_paths, [&](Index begin, Index end) {
    LinkFeatures::Paths paths(features);
    for (Index i = begin; i < end; ++i) {
      paths.start_from(pairs[i].from);
      use(i, paths.describe(pairs[i].to));
    }
  });
}

// Newton's method, with steps halved until the loss falls. The last column of `inputs` is ones.
Tensor fit_logistic(const Tensor& inputs, const Tensor& targets, const Tensor& weights) {
  constexpr double penalty = 3;
  constexpr int most_steps = 60;
  const Index width = inputs.width();
  const Tensor penalties = Tensor::full({width}, penalty, DType::float64);
  penalties.set(width - 1, 1e-6);
  const Tensor ridge = Tensor::identity(width, DType::float64) * penalties;
  const auto loss_at = [&](const Tensor& coefficients) {
    const Tensor logits = matmul(inputs, coefficients);
    return (dot(weights, softplus(logits) - targets * logits) + dot(penalties, square(coefficients)) / 2)
        .item();
  };
  Tensor coefficients = Tensor::zeros({width}, DType::float64);
  coefficients.set(width - 1, std::log(dot(weights, targets).item() / sum(weights).item()));
  double loss = loss_at(coefficients);
  for (int done = 0; done < most_steps; ++done) {
    const Tensor p = sigmoid(matmul(inputs, coefficients));
    const Tensor gradient = matmul(weights * (p - targets), inputs) + penalties * coefficients;
    Tensor step =
        solve(matmul(transpose(inputs * as_column(weights * p * (1 - p))), inputs) + ridge, gradient);
    if (dot(step, gradient).item() < 1e-9 * (1 + loss)) break;
    double next = loss_at(coefficients - step);
    for (int halvings = 0; halvings < 40 && !(next < loss); ++halvings)
      next = loss_at(coefficients - (step = step / 2));
    coefficients = coefficients - step;
    loss = next;
  }
  return coefficients;
}

// The missing links were among the fit's false pairs, so its scaled odds estimate their share of those: a
// probability, and not odds. It passes 1 if fewer are missing than was assumed, and so is bent to stay below.
double log_odds_of_missing(double log_share) {
  constexpr double sharpness = 8;
  const double bent = sharpness * std::min(log_share, 50.0);
  const double log_probability = (std::min(bent, 0.0) - std::log1p(std::exp(-std::abs(bent)))) / sharpness;
  return log_probability - std::log(-std::expm1(log_probability));
}

}  // namespace

std::vector<std::vector<Node>> likely_partners(const LinkFeatures& features, std::span<const Node> anchors,
                                               Index count, const FittedLinkModel::Filter& is_allowed) {
  std::vector<std::vector<Node>> lists =
      nearest_points(features.points(), features.points(), anchors, count, is_allowed);
  parallel_for(std::ssize(anchors), anchors_per_paths, [&](Index begin, Index end) {
    LinkFeatures::Paths paths(features);
    for (Index i = begin; i < end; ++i) {
      paths.start_from(anchors[i]);
      std::vector<Node>& list = lists[i];
      std::ranges::copy(
          paths.best_connected(count, [&](Node other) { return is_allowed(anchors[i], other); }),
          std::back_inserter(list));
      std::ranges::sort(list);
      list.erase(std::unique(list.begin(), list.end()), list.end());
    }
  });
  return lists;
}

CombinedScore::CombinedScore(const LinkFeatures& features, const Adjacency& validation,
                             const Adjacency& known, double missing_links, std::uint64_t seed) {
  const DeviceScope on_cpu(Device::cpu);
  const WeightedPairs sample = pairs_to_fit(features, validation, known, seed);
  const Index count = std::ssize(sample.pairs);
  const Tensor rows = Tensor::empty({count, LinkFeatures::count}, DType::float64);
  describe_all(features, sample.pairs, [cells = rows.data<double>()](Index i, const LinkFeatures::Row& row) {
    std::ranges::copy(row, cells + i * LinkFeatures::count);
  });

  // The penalty treats all features alike, in units of their spread among the links.
  const Tensor targets({count}, sample.targets);
  const Tensor of_links = compress(targets > 0.0, rows, 0);
  const Tensor centres = mean(of_links, 0);
  const Tensor units = sqrt(var(of_links, {0})) + 0.1 * sqrt(var(rows, {0})) + 1e-9;
  const Tensor fitted =
      fit_logistic(pad((rows - centres) / units, 1, 0, 1, 1), targets, Tensor({count}, sample.weights));
  const Tensor slopes = slice(fitted, 0, 0, LinkFeatures::count) / units;
  std::ranges::copy(slopes.to_vector(), weights_.begin());
  bias_ = fitted.at(LinkFeatures::count) - dot(slopes, centres).item() +
          std::log(missing_links / static_cast<double>(validation.size()));
}

double CombinedScore::logit(const LinkFeatures::Row& row) const {
  return std::inner_product(row.begin(), row.end(), weights_.begin(), bias_);
}

std::vector<double> CombinedScore::of(const LinkFeatures& features, std::span<const Edge> pairs) const {
  std::vector<double> logits(pairs.size());
  describe_all(features, pairs,
               [&](Index i, const LinkFeatures::Row& row) { logits[i] = log_odds_of_missing(logit(row)); });
  return logits;
}

PairScore CombinedScore::as_pair_score(const LinkFeatures& features) const {
  return {nullptr, [fitted = *this, &features](Node anchor, std::span<double> scores) {
            LinkFeatures::Paths paths(features);
            paths.start_from(anchor);
            for (Node other = 0; other < std::ssize(scores); ++other)
              scores[other] = fitted.logit(paths.describe(other));
          }};
}

}  // namespace horo
