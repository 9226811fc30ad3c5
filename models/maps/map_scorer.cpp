#include <cmath>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/maps/map_scorer.hpp>

namespace horo {
namespace {

// An exact search of this size takes a fraction of a second.
bool is_small_search(const Tensor& rows, Index anchors) {
  constexpr double most_work = 4e9;
  return static_cast<double>(anchors) * static_cast<double>(rows.rows()) *
             static_cast<double>(rows.width() + 16) <=
         most_work;
}

// Ball coordinates are conformal, so a point's nearest are among its nearest by those.
NeighbourLists nearest_in_map(const Tensor& points, Index count) {
  const PointSet set(points);
  if (is_small_search(points, points.rows())) return nearest_points(set, set, all_nodes(set.size()), count);
  NeighbourLists nearest = approximate_neighbours(
      set.table() != nullptr ? set.table()->coordinates(indices(set.size())) : points, count + count / 3, 0);
  parallel_for(set.size(), 1024, [&](Index begin, Index end) {
    std::vector<double> keys;
    for (Index point = begin; point < end; ++point) {
      set.distance_keys(static_cast<Node>(point), nearest[point], keys);
      std::vector<Index> order = indices(std::ssize(keys));
      std::ranges::sort(order, {}, [&](Index k) { return keys[k]; });
      order.resize(count);
      nearest[point] = picked(nearest[point], order);
    }
  });
  return nearest;
}

}  // namespace

NeighbourLists nearest_rows(const Tensor& rows, Index count, std::uint64_t seed) {
  return is_small_search(rows, rows.rows()) ? exact_neighbours(rows, count)
                                            : approximate_neighbours(rows, count, seed);
}

NeighbourLists nearest_rows(const Tensor& rows, const Tensor& others, Index count, std::uint64_t seed) {
  // The approximate search takes as long as this many exact ones, however few the others are.
  constexpr Index most_exact = 2000;
  if (others.rows() <= most_exact || is_small_search(rows, others.rows()))
    return nearest_points(PointSet(rows), PointSet(others), all_nodes(others.rows()), count,
                          [](Node, Node) { return true; });
  return approximate_neighbours(rows, others, count, seed);
}

MapScorer::MapScorer(Tensor rows, NeighbourLists nearest)
    : rows_(std::move(rows)), nearest_(std::move(nearest)) {
  const DeviceScope on_cpu(Device::cpu);
  if (nearest_.empty()) nearest_ = nearest_rows(rows_, neighbours, 0);
}

ItemScores MapScorer::operator()(const Tensor& points) const {
  constexpr Index pairs = 50'000;
  const DeviceScope on_cpu(Device::cpu);
  const Index size = points.rows();
  // In a few rows, any map would keep most of 15.
  const Index count = std::min(neighbours, (size - 1) / 3);
  if (count < 1) return {};
  const NeighbourLists mapped = nearest_in_map(points, count);
  std::vector<double> shares(size);
  for (Index row = 0; row < size; ++row) {
    const auto own = std::span(nearest_[row]).first(std::min(count, std::ssize(nearest_[row])));
    const auto found = std::span(mapped[row]).first(own.size());
    shares[row] = static_cast<double>(std::ranges::count_if(
                      own, [&](Node other) { return std::ranges::count(found, other) > 0; })) /
                  static_cast<double>(own.size());
  }
  ItemScores scores;
  scores.add_mean("neighbours_kept", std::move(shares));

  Random random(0, "distance correlation");
  std::array<std::vector<Index>, 2> ends;
  std::vector<Edge> sampled;
  for (Index pair = 0; pair < pairs; ++pair) {
    ends[0].push_back(random.below(size));
    ends[1].push_back((ends[0].back() + 1 + random.below(size - 1)) % size);
    sampled.push_back({static_cast<Node>(ends[0].back()), static_cast<Node>(ends[1].back())});
  }
  std::vector<double> of_rows;
  for (std::size_t first = 0; first < pairs; first += 500) {
    const auto end = [&](int which) {
      return gather_rows(rows_, std::span(ends.at(which)).subspan(first, 500));
    };
    std::ranges::copy(norm(end(0) - end(1)).to_vector(), std::back_inserter(of_rows));
  }
  scores.metrics["distance_correlation"] = spearman(of_rows, PointSet(points).distances(sampled)).value_or(0);
  return scores;
}

double batch_mixing(const Tensor& points, const std::vector<std::string>& batches) {
  std::map<std::string_view, double> sizes;
  for (const std::string& batch : batches) ++sizes[batch];
  const NeighbourLists nearest = nearest_in_map(points, std::min(MapScorer::neighbours, points.rows() - 1));
  const auto others = static_cast<double>(points.rows() - 1);
  double found = 0;
  double expected = 0;
  for (std::size_t row = 0; row < batches.size(); ++row) {
    found += static_cast<double>(
        std::ranges::count_if(nearest[row], [&](Node other) { return batches[other] != batches[row]; }));
    expected += static_cast<double>(nearest[row].size()) * (others + 1 - sizes[batches[row]]) / others;
  }
  return expected > 0 ? found / expected : 1;
}

MetricDirections map_directions() {
  MetricDirections directions{{"local_curvature", Direction::minimise}};
  for (const char* name :
       {"neighbours_kept", "distance_correlation", "trustworthiness", "continuity", "accuracy"})
    directions[name] = Direction::maximise;
  return directions;
}

Frame trust_of_rows(const ItemScores& scores, std::span<const Index> scored, std::vector<std::string> names) {
  std::vector<double> shares(names.size(), NAN);
  if (const auto items = scores.items.find("neighbours_kept"); items != scores.items.end()) {
    for (std::size_t k = 0; k < scored.size(); ++k) shares[scored[k]] = items->second[k];
  }
  return Frame{.row_names = std::move(names)}.add_numbers("neighbours_kept", shares);
}

}  // namespace horo
