// hnswlib's own SIMD code reads out of bounds, so it is disabled and we supply the distance function.
#define NO_MANUAL_VECTORIZATION
#include <ranges>

#include <hnswlib/hnswlib.h>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/elementwise.hpp>

namespace horo {
namespace {

float squared_offset(const float* a, const float* b, Index width) {
  return kernels::sum_over<float>(width, [=]<class Value>(Index k) {
    const Value difference = kernels::load<Value>(a + k) - kernels::load<Value>(b + k);
    return difference * difference;
  });
}

class SquaredDistances final : public hnswlib::SpaceInterface<float> {
 public:
  explicit SquaredDistances(Index width) : width_(width) {}

  std::size_t get_data_size() override { return width_ * sizeof(float); }
  void* get_dist_func_param() override { return &width_; }
  hnswlib::DISTFUNC<float> get_dist_func() override {
    return [](const void* a, const void* b, const void* width) {
      return squared_offset(static_cast<const float*>(a), static_cast<const float*>(b),
                            *static_cast<const Index*>(width));
    };
  }

 private:
  Index width_;
};

// Orders the rows so that near ones are adjacent, by recursive median splits along the line
// between two random rows.
void order_by_locality(std::span<Index> row_indices, const Tensor& rows, Random& random) {
  constexpr Index few = 32;
  const Index count = std::ssize(row_indices);
  if (count <= few) return;
  const auto row_at = [&](Index position) {
    return rows.data<float>() + row_indices[position] * rows.width();
  };
  const float* from = row_at(random.below(count));
  const float* to = row_at(random.below(count));
  std::vector<std::pair<float, Index>> along(count);
  for (Index i = 0; i < count; ++i)
    along[i] = {squared_offset(row_at(i), from, rows.width()) - squared_offset(row_at(i), to, rows.width()),
                row_indices[i]};
  std::ranges::sort(along);
  std::ranges::copy(along | std::views::values, row_indices.begin());
  order_by_locality(row_indices.first(count / 2), rows, random);
  order_by_locality(row_indices.subspan(count / 2), rows, random);
}

}  // namespace

std::vector<std::vector<Node>> exact_neighbours(const Tensor& rows, Index count) {
  const PointSet table(rows.on(nullptr));
  return nearest_points(table, table, all_nodes(table.size()), count);
}

std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, Index count, std::uint64_t seed) {
  constexpr std::size_t links = 16;
  constexpr std::size_t effort = 64;
  const Tensor narrow = cast(rows, DType::float32);
  const auto row_at = [&](Index row) { return narrow.data<float>() + row * narrow.width(); };
  SquaredDistances space(rows.width());
  hnswlib::HierarchicalNSW<float> index(&space, rows.rows(), links, effort, seed);
  // In this order, most rows that a search visits are already in the cache.
  std::vector<Index> order = indices(rows.rows());
  Random random(seed, "neighbours");
  order_by_locality(order, narrow, random);
  // On one thread, since the index depends on the order in which rows are inserted.
  for (const Index row : order) index.addPoint(row_at(row), row);
  index.setEf(effort + count);
  std::vector<std::vector<Node>> nearest(rows.rows());
  parallel_for(rows.rows(), 256, [&](Index begin, Index end) {
    for (const Index row : std::span(order).subspan(begin, end - begin)) {
      for (const auto& [distance, other] : index.searchKnnCloserFirst(row_at(row), count + 1)) {
        if (static_cast<Index>(other) != row && std::ssize(nearest[row]) < count)
          nearest[row].push_back(static_cast<Node>(other));
      }
    }
  });
  return nearest;
}

}  // namespace horo
