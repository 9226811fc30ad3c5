#include <array>
#include <limits>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/backend/cpu/pairwise.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/geometry/hyperbolic/signed_maths.hpp>

namespace horo {
namespace {

// The spreads, times the anchor's gap.
void measure_tile(const PointTable& table, Index anchor, const double* coordinates, double* keys) {
  constexpr Index tile_size = DistanceScan::tile_size;
  const double* inverse_gaps = coordinates + table.dim() * tile_size;
  kernels::pairwise_squares(table.row(anchor), coordinates, keys, 1, tile_size, table.dim());
  kernels::for_each_vector<double>(tile_size, [=]<class Value>(Index i) {
    kernels::store(keys + i, kernels::load<Value>(keys + i) * kernels::load<Value>(inverse_gaps + i));
  });
}

}  // namespace

std::vector<Node> all_nodes(Index count) {
  std::vector<Node> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

DistanceScan::DistanceScan(const PointSet& set) : DistanceScan(set, all_nodes(set.size())) {}

DistanceScan::DistanceScan(const PointSet& set, std::span<const Node> points) : size_(std::ssize(points)) {
  if (set.tables().empty()) {
    for (Index first = 0; first < size_; first += tile_size)
      plain_tiles_.push_back(set.rows(points.subspan(first, std::min(tile_size, size_ - first))));
    return;
  }
  Index rows = 0;
  for (const PointTable& table : set.tables()) rows += table.dim() + 1;
  packed_ = Tensor::zeros({tiles(), rows, tile_size}, DType::float64);
  auto* values = packed_.data<double>();
  for (Index i = 0; i < size_; ++i) {
    double* column = &values[i / tile_size * tile_size * rows + i % tile_size];
    for (const PointTable& table : set.tables()) {
      for (Index k = 0; k < table.dim(); ++k) column[k * tile_size] = table.row(points[i])[k];
      column[table.dim() * tile_size] = 1 / table.gap(points[i]);
      column += (table.dim() + 1) * tile_size;
    }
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
    measure_tile(*table, anchor, &packed_values_[tile * tile_size * (table->dim() + 1)], keys);
  } else if (!anchors.tables().empty()) {
    alignas(64) std::array<double, tile_size> own;
    const double* packed = &packed_values_[tile * tile_size * packed_.shape()[1]];
    std::fill_n(keys, tile_size, 0.0);
    for (const PointTable& factor : anchors.tables()) {
      measure_tile(factor, anchor, packed, own.data());
      any_sign::add_squared_distances(factor.c(), own.data(), 1 / factor.gap(anchor), keys, tile_size);
      packed += (factor.dim() + 1) * tile_size;
    }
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
