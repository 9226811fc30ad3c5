#include <array>
#include <limits>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/metrics/ranking.hpp>

namespace horo {

namespace {

constexpr Index tile_size = DistanceScan::tile_size;

// Counts, for one anchor, the unrelated nodes that come before each of its targets.
class RankTally {
 public:
  RankTally(const PointSet& points, Node anchor, std::span<const Node> targets, std::span<const Node> related)
      : points_(&points), anchor_(anchor), related_(related), half_steps_(targets.size() + 1) {
    // Through the same kernel as the others, so that equal points give equal keys.
    const DistanceScan scan(points, targets);
    target_keys_.resize(scan.tiles() * tile_size);
    for (Index tile = 0; tile < scan.tiles(); ++tile)
      scan.measure(*points_, anchor_, tile, &target_keys_[tile * tile_size]);
    target_keys_.resize(targets.size());
    std::ranges::sort(target_keys_);
  }

  // The tiles must come in order.
  void count(const DistanceScan& scan, Index tile) {
    alignas(64) std::array<double, tile_size> keys;
    scan.measure(*points_, anchor_, tile, keys.data());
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

  // The sum of the targets' ranks, and their average precision.
  std::array<double, 2> scores() const {
    double ahead = 0;
    double ranks = 0;
    double precisions = 0;
    for (std::size_t k = 0; k < target_keys_.size(); ++k) {
      const auto position = static_cast<double>(k + 1);
      ahead += static_cast<double>(half_steps_[k]) / 2;
      ranks += 1 + ahead;
      precisions += position / (position + ahead);
    }
    return {ranks, precisions / static_cast<double>(target_keys_.size())};
  }

 private:
  static Index count_where(const std::array<double, tile_size>& keys, const auto& holds) {
    Index count = 0;
#pragma omp simd reduction(+ : count)
    for (Index i = 0; i < tile_size; ++i) count += holds(keys[i]) ? 1 : 0;
    return count;
  }

  void count_by_target(const std::array<double, tile_size>& keys) {
    Index before = 0;
    for (std::size_t k = 0; k < target_keys_.size(); ++k) {
      const double target = target_keys_[k];
      const Index halves = count_where(keys, [=](double key) { return key < target; }) +
                           count_where(keys, [=](double key) { return key <= target; });
      half_steps_[k] += halves - before;
      before = halves;
    }
  }

  const PointSet* points_;
  Node anchor_;
  std::span<const Node> related_;
  std::vector<double> target_keys_;
  // Twice the number of nodes that are ahead of target k but not of target k - 1.
  std::vector<Index> half_steps_;
};

}  // namespace

Metrics rank_targets(const PointSet& points, const Adjacency& targets, const Adjacency& related,
                     std::span<const Node> anchors) {
  const DistanceScan scan(points);
  std::vector<std::array<double, 2>> scores(anchors.size());
  parallel_for(std::ssize(anchors), DistanceScan::anchors_per_task, [&](Index begin, Index end) {
    std::vector<RankTally> tallies;
    for (const Node anchor : anchors.subspan(begin, end - begin))
      tallies.emplace_back(points, anchor, targets[anchor], related[anchor]);
    for (Index tile = 0; tile < scan.tiles(); ++tile) {
      for (RankTally& tally : tallies) tally.count(scan, tile);
    }
    std::ranges::transform(tallies, scores.begin() + begin, &RankTally::scores);
  });
  double ranks = 0;
  double precisions = 0;
  Index pairs = 0;
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    ranks += scores[i][0];
    precisions += scores[i][1];
    pairs += targets.degree(anchors[i]);
  }
  return {{"mean_rank", ranks / static_cast<double>(pairs)},
          {"map", precisions / static_cast<double>(anchors.size())}};
}

}  // namespace horo
