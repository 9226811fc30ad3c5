#include <array>
#include <limits>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/backend/cpu/pairwise.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo {

std::vector<Node> all_nodes(Index count) {
  std::vector<Node> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

DistanceScan::DistanceScan(const PointTable& table) : DistanceScan(table, all_nodes(table.size())) {}

DistanceScan::DistanceScan(const PointTable& table, std::span<const Node> points)
    : size_(std::ssize(points)),
      dim_(table.dim()),
      storage_(Tensor::zeros({tiles(), dim_ + 1, tile_size}, DType::float64)),
      tiles_(storage_.data<double>()) {
  for (Index i = 0; i < size_; ++i) {
    double* column = &tiles_[i / tile_size * tile_size * (dim_ + 1) + i % tile_size];
    for (Index k = 0; k < dim_; ++k) column[k * tile_size] = table.row(points[i])[k];
    column[dim_ * tile_size] = 1 / table.gap(points[i]);
  }
}

void DistanceScan::measure(const double* anchor, Index tile, double* keys) const {
  const double* coordinates = &tiles_[tile * tile_size * (dim_ + 1)];
  const double* inverse_gaps = coordinates + dim_ * tile_size;
  kernels::pairwise_squares(anchor, coordinates, keys, 1, tile_size, dim_);
  kernels::for_each_vector<double>(tile_size, [=]<class Value>(Index i) {
    kernels::store(keys + i, kernels::load<Value>(keys + i) * kernels::load<Value>(inverse_gaps + i));
  });
  std::fill(keys + std::min(tile_size, size_ - tile * tile_size), keys + tile_size,
            std::numeric_limits<double>::infinity());
}

std::vector<std::vector<Node>> nearest_points(const PointTable& table, const PointTable& anchor_table,
                                              std::span<const Node> anchors, Index count,
                                              const std::function<bool(Node, Node)>& is_allowed) {
  using Heap = std::vector<std::pair<double, Node>>;
  const DistanceScan scan(table);
  const auto offer_tile = [&](Node anchor, Index tile, Heap& heap) {
    alignas(64) std::array<double, DistanceScan::tile_size> keys;
    scan.measure(anchor_table.row(anchor), tile, keys.data());
    const auto bar = [&] {
      return std::ssize(heap) < count ? std::numeric_limits<double>::infinity() : heap.front().first;
    };
    double to_beat = bar();
    for (Index i = 0; i < DistanceScan::tile_size; ++i) {
      const auto point = static_cast<Node>(tile * DistanceScan::tile_size + i);
      if (keys[i] >= to_beat || !is_allowed(anchor, point)) continue;
      heap.emplace_back(keys[i], point);
      std::ranges::push_heap(heap);
      if (std::ssize(heap) > count) {
        std::ranges::pop_heap(heap);
        heap.pop_back();
      }
      to_beat = bar();
    }
  };
  std::vector<std::vector<Node>> nearest(anchors.size());
  parallel_for(std::ssize(anchors), DistanceScan::anchors_per_task, [&](Index begin, Index end) {
    std::vector<Heap> heaps(end - begin);
    for (Index tile = 0; tile < scan.tiles(); ++tile) {
      for (Index a = begin; a < end; ++a) offer_tile(anchors[a], tile, heaps[a - begin]);
    }
    for (Index a = begin; a < end; ++a) {
      std::ranges::sort_heap(heaps[a - begin]);
      for (const auto& [key, point] : heaps[a - begin]) nearest[a].push_back(point);
    }
  });
  return nearest;
}

}  // namespace horo
