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

DistanceScan::DistanceScan(const PointSet& set) : DistanceScan(set, all_nodes(set.size())) {}

DistanceScan::DistanceScan(const PointSet& set, std::span<const Node> points) : size_(std::ssize(points)) {
  const PointTable* table = set.table();
  if (table == nullptr) {
    for (Index first = 0; first < size_; first += tile_size)
      plain_tiles_.push_back(set.rows(points.subspan(first, std::min(tile_size, size_ - first))));
    return;
  }
  const Index dim = table->dim();
  packed_ = Tensor::zeros({tiles(), dim + 1, tile_size}, DType::float64);
  auto* values = packed_.data<double>();
  for (Index i = 0; i < size_; ++i) {
    double* column = &values[i / tile_size * tile_size * (dim + 1) + i % tile_size];
    for (Index k = 0; k < dim; ++k) column[k * tile_size] = table->row(points[i])[k];
    column[dim * tile_size] = 1 / table->gap(points[i]);
  }
  packed_values_ = values;
}

void DistanceScan::measure(const PointSet& anchors, Index anchor, Index tile, double* keys) const {
  if (const PointTable* table = anchors.table(); anchors.nearness() == Nearness::inner_product) {
    std::fill_n(keys, tile_size, 0.0);
    for (Index k = 0; k < table->dim(); ++k) {
      const double* column = &packed_values_[(tile * (table->dim() + 1) + k) * tile_size];
      kernels::for_each_vector<double>(tile_size, [=, own = table->row(anchor)[k]]<class Value>(Index i) {
        kernels::store(keys + i, kernels::load<Value>(keys + i) - own * kernels::load<Value>(column + i));
      });
    }
  } else if (table != nullptr) {
    const Index dim = table->dim();
    const double* coordinates = &packed_values_[tile * tile_size * (dim + 1)];
    const double* inverse_gaps = coordinates + dim * tile_size;
    kernels::pairwise_squares(table->row(anchor), coordinates, keys, 1, tile_size, dim);
    kernels::for_each_vector<double>(tile_size, [=]<class Value>(Index i) {
      kernels::store(keys + i, kernels::load<Value>(keys + i) * kernels::load<Value>(inverse_gaps + i));
    });
  } else {
    const Tensor point = anchors.rows(std::array{static_cast<Node>(anchor)});
    std::ranges::copy(point.manifold()->distance(point, plain_tiles_[tile]).to_vector(), keys);
  }
  std::fill(keys + std::min(tile_size, size_ - tile * tile_size), keys + tile_size,
            std::numeric_limits<double>::infinity());
}

std::vector<std::vector<Node>> nearest_points(const PointSet& set, const PointSet& anchor_set,
                                              std::span<const Node> anchors, Index count,
                                              const std::function<bool(Node, Node)>& is_allowed) {
  using Heap = std::vector<std::pair<double, Node>>;
  const DistanceScan scan(set);
  const auto offer_tile = [&](Node anchor, Index tile, Heap& heap) {
    alignas(64) std::array<double, DistanceScan::tile_size> keys;
    scan.measure(anchor_set, anchor, tile, keys.data());
    const auto threshold = [&] {
      return std::ssize(heap) < count ? std::numeric_limits<double>::infinity() : heap.front().first;
    };
    double to_beat = threshold();
    for (Index i = 0; i < DistanceScan::tile_size; ++i) {
      const auto point = static_cast<Node>(tile * DistanceScan::tile_size + i);
      if (keys[i] >= to_beat || !is_allowed(anchor, point)) continue;
      heap.emplace_back(keys[i], point);
      std::ranges::push_heap(heap);
      if (std::ssize(heap) > count) {
        std::ranges::pop_heap(heap);
        heap.pop_back();
      }
      to_beat = threshold();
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
