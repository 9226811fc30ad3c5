// The index's own SIMD code reads past its lists, so it gets our distance in place of that.
#define NO_MANUAL_VECTORIZATION
#include <hnswlib/hnswlib.h>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/kernels/simd.hpp>
#include <horo/framework/metrics/distance_scan.hpp>
#include <horo/framework/metrics/neighbour_search.hpp>
#include <horo/framework/ops/elementwise.hpp>

namespace horo {
namespace {

class SquaredDistances final : public hnswlib::SpaceInterface<float> {
 public:
  explicit SquaredDistances(Index width) : width_(width) {}

  std::size_t get_data_size() override { return width_ * sizeof(float); }
  void* get_dist_func_param() override { return &width_; }
  hnswlib::DISTFUNC<float> get_dist_func() override {
    return [](const void* a, const void* b, const void* width) {
      return kernels::sum_over<float>(*static_cast<const Index*>(width), [=]<class Value>(Index k) {
        const Value difference = kernels::load<Value>(static_cast<const float*>(a) + k) -
                                 kernels::load<Value>(static_cast<const float*>(b) + k);
        return difference * difference;
      });
    };
  }

 private:
  Index width_;
};

}  // namespace

std::vector<std::vector<Node>> exact_neighbours(const Tensor& rows, Index count) {
  const PointTable table(rows.on(nullptr));
  return nearest_points(table, table, all_nodes(table.size()), count);
}

std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, Index count, std::uint64_t seed) {
  constexpr std::size_t links = 16;
  constexpr std::size_t effort = 64;
  const Tensor narrow = cast(rows, DType::float32);
  const auto row_at = [&](Index row) { return narrow.data<float>() + row * narrow.width(); };
  SquaredDistances space(rows.width());
  hnswlib::HierarchicalNSW<float> index(&space, rows.rows(), links, effort, seed);
  // On one thread, since the index depends on the order in which rows come.
  for (Index row = 0; row < rows.rows(); ++row) index.addPoint(row_at(row), row);
  index.setEf(effort + count);
  std::vector<std::vector<Node>> nearest(rows.rows());
  parallel_for(rows.rows(), 256, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      for (const auto& [distance, other] : index.searchKnnCloserFirst(row_at(row), count + 1)) {
        if (static_cast<Index>(other) != row && std::ssize(nearest[row]) < count)
          nearest[row].push_back(static_cast<Node>(other));
      }
    }
  });
  return nearest;
}

}  // namespace horo
