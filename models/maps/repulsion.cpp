#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/models/maps/repulsion.hpp>

namespace horo {
namespace {

// The points of a leaf are the lanes of the inner loop.
constexpr Index leaf_size = 16;
using Floats = kernels::Vector<float>;
constexpr Index lanes = sizeof(Floats) / sizeof(float);

struct Box {
  void add(float x, float y) {
    left = std::min(left, x);
    right = std::max(right, x);
    bottom = std::min(bottom, y);
    top = std::max(top, y);
  }
  float squared_size() const { return (right - left) * (right - left) + (top - bottom) * (top - bottom); }
  float squared_distance(const DiskPoint& point) const {
    const float x = std::max({left - point.x, point.x - right, 0.0F});
    const float y = std::max({bottom - point.y, point.y - top, 0.0F});
    return x * x + y * y;
  }

  float left = INFINITY;
  float right = -INFINITY;
  float bottom = INFINITY;
  float top = -INFINITY;
};

// Far away a kernel is in proportion to the gap, so the gaps weigh the centre.
struct Cell {
  void add(const DiskPoint& point, float points) {
    const float gaps = count * centre.gap + points * point.gap;
    const float share = points * point.gap / gaps;
    count += points;
    centre = {std::lerp(centre.x, point.x, share), std::lerp(centre.y, point.y, share), gaps / count};
  }

  Box box;
  DiskPoint centre{0, 0, 0};
  float count = 0;
};

// A point's place along Hilbert's curve through a grid of 2¹⁶ × 2¹⁶.
std::uint32_t hilbert_place(std::uint32_t x, std::uint32_t y) {
  std::uint32_t place = 0;
  for (std::uint32_t bit = 16; bit-- > 0;) {
    const std::uint32_t is_right = x >> bit & 1U;
    const std::uint32_t is_up = y >> bit & 1U;
    place = place << 2U | ((3 * is_right) ^ is_up);
    // The lower quarters are mirrored in a diagonal.
    const std::uint32_t is_down = is_up - 1;
    const std::uint32_t change = ((x ^ y) ^ (0 - is_right)) & is_down;
    x ^= change;
    y ^= change;
  }
  return place;
}

// Points that are adjacent in this order are near. It is a radix sort.
std::vector<std::uint32_t> order_along_curve(std::span<const DiskPoint> points) {
  constexpr std::uint64_t digits = 1U << 11U;
  Box box;
  for (const DiskPoint& point : points) box.add(point.x, point.y);
  const float factor = 65535 / std::max({box.right - box.left, box.top - box.bottom, 1e-30F});
  std::vector<std::uint64_t> keys(points.size());
  parallel_for(std::ssize(points), 4096, [&](Index begin, Index end) {
#pragma omp simd
    for (Index k = begin; k < end; ++k) {
      const auto cell = [&](float offset) {
        return static_cast<std::uint32_t>(static_cast<std::int32_t>(factor * offset));
      };
      keys[k] = std::uint64_t{hilbert_place(cell(points[k].x - box.left), cell(points[k].y - box.bottom))}
                    << 32U |
                k;
    }
  });
  std::vector<std::uint64_t> sorted(keys.size());
  for (const unsigned shift : {32U, 43U, 54U}) {
    std::vector<Index> starts(digits + 1);
    for (const std::uint64_t key : keys) ++starts[(key >> shift) % digits + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const std::uint64_t key : keys) sorted[starts[(key >> shift) % digits]++] = key;
    keys.swap(sorted);
  }
  return {keys.begin(), keys.end()};
}

// A binary tree over runs of ordered points. Cell k has the children 2k and 2k + 1, and some are empty.
class CellTree {
 public:
  explicit CellTree(std::vector<DiskPoint> points)
      : points_(std::move(points)),
        first_leaf_(static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(leaves())))),
        cells_(2 * first_leaf_) {
    parallel_for(leaves(), 256, [&](Index begin, Index end) {
      for (Index leaf = begin; leaf < end; ++leaf) {
        for (const DiskPoint& point : points_of(leaf)) {
          cells_[first_leaf_ + leaf].add(point, 1);
          cells_[first_leaf_ + leaf].box.add(point.x, point.y);
        }
      }
    });
    for (Index k = 2 * first_leaf_ - 1; k > 1; --k) {
      const Cell& child = cells_[k];
      if (child.count == 0) continue;
      cells_[k / 2].add(child.centre, child.count);
      cells_[k / 2].box.add(child.box.left, child.box.bottom);
      cells_[k / 2].box.add(child.box.right, child.box.top);
    }
  }

  Index leaves() const { return divide_up(std::ssize(points_), leaf_size); }
  std::span<const DiskPoint> points_of(Index leaf) const {
    return std::span(points_).subspan(leaf * leaf_size,
                                      std::min(leaf_size, std::ssize(points_) - leaf * leaf_size));
  }

  /// Calls visit(point, count) for what repels a leaf's points, which are among it.
  template <class Visit>
  void for_each_source(Index leaf, float theta, const Visit& visit) const {
    const Cell& own = cells_[first_leaf_ + leaf];
    // After a cell comes its sibling, or that of its nearest ancestor that has one.
    for (std::uint64_t k = 1; k > 0; k = (k + 1) >> std::countr_one(k), k = k == 1 ? 0 : k) {
      for (; cells_[k].count > 0; k *= 2) {
        const Cell& cell = cells_[k];
        const float squared_width = own.centre.gap * cell.centre.gap / 16;
        if (cell.box.squared_size() <
            theta * theta * (own.box.squared_distance(cell.centre) + squared_width)) {
          visit(cell.centre, cell.count);
          break;
        }
        if (static_cast<Index>(k) < first_leaf_) continue;
        for (const DiskPoint& point : points_of(static_cast<Index>(k) - first_leaf_)) visit(point, 1);
        break;
      }
    }
  }

 private:
  std::vector<DiskPoint> points_;
  Index first_leaf_;
  std::vector<Cell> cells_;
};

}  // namespace

double repel(std::span<const DiskPoint> points, float theta, std::span<Force<float>> pushes) {
  const std::vector<std::uint32_t> order = order_along_curve(points);
  std::vector<DiskPoint> ordered(points.size());
  std::ranges::transform(order, ordered.begin(), [&](std::uint32_t k) { return points[k]; });
  const CellTree tree(std::move(ordered));
  return parallel_sum(tree.leaves(), 16, [&](Index begin, Index end) {
    double total = 0;
    std::vector<std::pair<DiskPoint, float>> sources;
    for (Index leaf = begin; leaf < end; ++leaf) {
      sources.clear();
      tree.for_each_source(leaf, theta,
                           [&](const DiskPoint& point, float count) { sources.emplace_back(point, count); });
      const std::span<const DiskPoint> own = tree.points_of(leaf);
      for (Index first = 0; first < std::ssize(own); first += lanes) {
        Floats x{};
        Floats y{};
        Floats gap = Floats{} + 1;
        const Index used = std::min(lanes, std::ssize(own) - first);
        for (Index lane = 0; lane < used; ++lane) {
          x[lane] = own[first + lane].x;
          y[lane] = own[first + lane].y;
          gap[lane] = own[first + lane].gap;
        }
        Floats sums{};
        Force<Floats> push;
        for (const auto& [source, count] : sources) {
          const Offset<Floats> offset(x, y, gap, source);
          const Floats inverse = 1 / offset.denominator;
          const Floats kernel = count * offset.gaps * inverse;
          sums += kernel;
          push.add(offset, kernel * inverse);
        }
        for (Index lane = 0; lane < used; ++lane) {
          pushes[order[leaf * leaf_size + first + lane]] = {push.x[lane], push.y[lane], push.square[lane]};
          // Less the point's kernel with itself.
          total += sums[lane] - 1;
        }
      }
    }
    return total;
  });
}

}  // namespace horo
