#include <array>
#include <limits>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/metrics/ranking.hpp>
#include <horo/framework/metrics/ranking_kernels.hpp>

namespace horo {

namespace {

constexpr Index tile_size = DistanceScan::tile_size;

// The sum of an anchor's targets' ranks, and their average precision. Entry k is twice the number of nodes
// that are ahead of target k but not of target k - 1.
std::array<double, 2> scores_of_targets(std::span<const Index> half_steps) {
  double ahead = 0;
  double ranks = 0;
  double precisions = 0;
  for (std::size_t k = 0; k < half_steps.size(); ++k) {
    const auto position = static_cast<double>(k + 1);
    ahead += static_cast<double>(half_steps[k]) / 2;
    ranks += 1 + ahead;
    precisions += position / (position + ahead);
  }
  return {ranks, precisions / static_cast<double>(half_steps.size())};
}

// Counts, for one anchor, the unrelated nodes that come before each of its targets.
class RankTally {
 public:
  RankTally(Node anchor, std::vector<double> target_keys, std::span<const Node> related)
      : anchor_(anchor),
        related_(related),
        target_keys_(std::move(target_keys)),
        half_steps_(target_keys_.size() + 1) {
    std::ranges::sort(target_keys_);
  }

  // The tiles must come in order. Their keys are overwritten.
  void count(std::span<double, tile_size> keys, Index tile) {
    constexpr double never = std::numeric_limits<double>::infinity();
    if (anchor_ / tile_size == tile) keys[anchor_ % tile_size] = never;
    for (; !related_.empty() && related_.front() / tile_size == tile; related_ = related_.subspan(1))
      keys[related_.front() % tile_size] = never;

    const Index candidates =
        count_where(keys, [furthest = target_keys_.back()](double key) { return key <= furthest; });
    if (candidates == 0) return;
    // One binary search per key costs about as much as one vectorised pass per target, for a few targets.
    if (candidates > 4 * std::ssize(target_keys_)) return count_by_target(keys);
    for (const double key : keys) {
      if (key > target_keys_.back()) continue;
      const auto [first_tied, first_behind] = std::ranges::equal_range(target_keys_, key);
      ++half_steps_[first_tied - target_keys_.begin()];
      ++half_steps_[first_behind - target_keys_.begin()];
    }
  }

  std::array<double, 2> scores() const {
    return scores_of_targets(std::span(half_steps_).first(target_keys_.size()));
  }

 private:
  static Index count_where(std::span<const double, tile_size> keys, const auto& holds) {
    Index count = 0;
#pragma omp simd reduction(+ : count)
    for (Index i = 0; i < tile_size; ++i) count += holds(keys[i]) ? 1 : 0;
    return count;
  }

  void count_by_target(std::span<const double, tile_size> keys) {
    Index before = 0;
    for (std::size_t k = 0; k < target_keys_.size(); ++k) {
      const double target = target_keys_[k];
      const Index halves = count_where(keys, [=](double key) { return key < target; }) +
                           count_where(keys, [=](double key) { return key <= target; });
      half_steps_[k] += halves - before;
      before = halves;
    }
  }

  Node anchor_;
  std::span<const Node> related_;
  std::vector<double> target_keys_;

  std::vector<Index> half_steps_;
};

// Through the same kernel as the others, so that equal points give equal keys.
std::vector<double> keys_of_targets(const PointSet& points, Node anchor, std::span<const Node> targets) {
  const DistanceScan scan(points, targets);
  std::vector<double> keys(scan.tiles() * tile_size);
  for (Index tile = 0; tile < scan.tiles(); ++tile)
    scan.measure(points, anchor, tile, &keys[tile * tile_size]);
  keys.resize(targets.size());
  return keys;
}

std::vector<std::array<double, 2>> rank_on_gpu(const PointSet& points, const Adjacency& targets,
                                               const Adjacency& related, std::span<const Node> anchors) {
  std::vector<Edge> pairs;
  std::vector<Index> starts{0};
  for (const Node anchor : anchors) {
    for (const Node target : targets[anchor]) pairs.push_back({anchor, target});
    starts.push_back(std::ssize(pairs));
  }
  kernels::Launch on(Device::cuda);
  const auto table = kernels::PointView::of(points, on);
  std::vector<double> keys(pairs.size());
  on.items(std::ssize(pairs), kernels::KeysOfPairs{on.update(keys), on.read(pairs), table});
  on.finish();
  for (std::size_t i = 0; i < anchors.size(); ++i)
    std::sort(keys.begin() + starts[i], keys.begin() + starts[i + 1]);

  std::vector<Index> half_steps(pairs.size());
  on.items(std::ssize(anchors) * points.size(),
           kernels::CountNodesAhead{on.update(half_steps), on.read(keys), on.read(starts), on.read(anchors),
                                    table, kernels::AdjacencyView::of(related, on)});
  on.finish();
  std::vector<std::array<double, 2>> scores(anchors.size());
  for (std::size_t i = 0; i < anchors.size(); ++i)
    scores[i] = scores_of_targets(std::span(half_steps).subspan(starts[i], starts[i + 1] - starts[i]));
  return scores;
}

ItemScores ranking_scores(const std::vector<std::array<double, 2>>& of_anchors, const Adjacency& targets,
                          std::span<const Node> anchors) {
  double ranks = 0;
  Index pairs = 0;
  std::vector<double> precisions;
  std::vector<double> mean_ranks;
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    ranks += of_anchors[i][0];
    precisions.push_back(of_anchors[i][1]);
    pairs += targets.degree(anchors[i]);
    mean_ranks.push_back(of_anchors[i][0] / static_cast<double>(targets.degree(anchors[i])));
  }
  ItemScores scores{{{"mean_rank", ranks / static_cast<double>(pairs)}}};
  scores.add_mean("map", std::move(precisions));
  scores.items["anchor_mean_rank"] = std::move(mean_ranks);
  return scores;
}

}  // namespace

std::vector<double> PairScore::distances(std::span<const Edge> pairs) const {
  std::vector<double> all(pairs.size());
  parallel_for(std::ssize(pairs), 1024, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) all[i] = -of_pair(pairs[i]);
  });
  return all;
}

ItemScores rank_targets(const PointSet& points, const Adjacency& targets, const Adjacency& related,
                        std::span<const Node> anchors) {
  if (current_device() != Device::cpu && points.table() != nullptr)
    return ranking_scores(rank_on_gpu(points, targets, related, anchors), targets, anchors);
  const DistanceScan scan(points);
  std::vector<std::array<double, 2>> scores(anchors.size());
  parallel_for(std::ssize(anchors), DistanceScan::anchors_per_task, [&](Index begin, Index end) {
    std::vector<RankTally> tallies;
    for (const Node anchor : anchors.subspan(begin, end - begin))
      tallies.emplace_back(anchor, keys_of_targets(points, anchor, targets[anchor]), related[anchor]);
    alignas(64) std::array<double, tile_size> keys;
    for (Index tile = 0; tile < scan.tiles(); ++tile) {
      for (Index i = begin; i < end; ++i) {
        scan.measure(points, anchors[i], tile, keys.data());
        tallies[i - begin].count(keys, tile);
      }
    }
    std::ranges::transform(tallies, scores.begin() + begin, &RankTally::scores);
  });
  return ranking_scores(scores, targets, anchors);
}

ItemScores rank_targets(const PairScore& score, const Adjacency& targets, const Adjacency& related,
                        std::span<const Node> anchors) {
  const Index tiles = divide_up(targets.nodes(), tile_size);
  std::vector<std::array<double, 2>> scores(anchors.size());
  parallel_for(std::ssize(anchors), DistanceScan::anchors_per_task, [&](Index begin, Index end) {
    std::vector<double> keys(tiles * tile_size, std::numeric_limits<double>::infinity());
    const std::span of_nodes = std::span(keys).first(targets.nodes());
    for (Index i = begin; i < end; ++i) {
      std::ranges::fill(of_nodes, 0);
      score.of_anchor(anchors[i], of_nodes);
      for (double& key : of_nodes) key = -key;
      std::vector<double> target_keys;
      for (const Node target : targets[anchors[i]]) target_keys.push_back(keys[target]);
      RankTally tally(anchors[i], std::move(target_keys), related[anchors[i]]);
      for (Index tile = 0; tile < tiles; ++tile)
        tally.count(std::span(keys).subspan(tile * tile_size).first<tile_size>(), tile);
      scores[i] = tally.scores();
    }
  });
  return ranking_scores(scores, targets, anchors);
}

}  // namespace horo
