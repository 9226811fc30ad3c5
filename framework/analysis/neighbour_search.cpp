#include <ranges>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

template <class T>
void prefetch(std::span<T> values) {
  for (std::size_t byte = 0; byte < values.size_bytes(); byte += 64)
    __builtin_prefetch(&std::as_bytes(values)[byte]);
}

// Rows in float32, padded with zeros to whole SIMD vectors.
struct PaddedRows {
  explicit PaddedRows(const Tensor& given)
      : width(round_up(given.width(), 16)),
        storage(pad(cast(given.detach().on(nullptr), DType::float32), -1, 0, width - given.width())),
        data(storage.data<const float>()) {}

  float squared_distance(Index a, Index b) const { return squared_distance(data + a * width, b); }
  float squared_distance(const float* x, Index b) const {
    return kernels::sum_over<float>(width, [x, y = data + b * width]<class Value>(Index k) {
      const Value difference = kernels::load<Value>(x + k) - kernels::load<Value>(y + k);
      return difference * difference;
    });
  }

  /// Calls visit(k) for each of `others`, while later ones are fetched. A large table is not in the cache.
  template <class Row, class Visit>
  void for_each_fetched(std::span<const Row> others, const Visit& visit) const {
    constexpr Index ahead = 8;
    for (Index k = -ahead; k < std::ssize(others); ++k) {
      if (k + ahead < std::ssize(others)) prefetch(std::span(data + others[k + ahead] * width, width));
      if (k >= 0) visit(k);
    }
  }

  Index width;
  Tensor storage;
  const float* data;
};

// A random projection tree (Dasgupta and Freund 2008): it halves the rows again and again, along the line
// between two of them. The leaves are runs of `order`.
void split_rows_by_lines(std::span<Index> order, const PaddedRows& rows, Index leaf_size, std::uint64_t seed,
                         const std::function<void(std::span<const Index>)>& visit_leaf) {
  const Index count = std::ssize(order);
  if (count <= leaf_size) return visit_leaf(order);
  const Index from = order[Random::bits_at(seed, 0) % count];
  const Index to = order[Random::bits_at(seed, 1) % count];
  std::vector<std::pair<float, Index>> along(count);
  parallel_for(count, rows_per_task(rows.width), [&](Index begin, Index end) {
    const std::span<const Index> some = order.subspan(begin, end - begin);
    rows.for_each_fetched(some, [&](Index k) {
      along[begin + k] = {rows.squared_distance(some[k], from) - rows.squared_distance(some[k], to), some[k]};
    });
  });
  std::ranges::nth_element(along, along.begin() + count / 2);
  std::ranges::copy(along | std::views::values, order.begin());
  parallel_for(2, count > 1024 ? 1 : 2, [&](Index begin, Index end) {
    for (Index half = begin; half < end; ++half)
      split_rows_by_lines(half == 0 ? order.first(count / 2) : order.subspan(count / 2), rows, leaf_size,
                          Random::bits_at(seed, 2 + half), visit_leaf);
  });
}

// NN-descent (Dong, Charikar and Li 2011): a neighbour's neighbour is likely to be near. A row writes only
// its own list, and reads the others' of the round before, so the threads' timing does not matter.
class NeighbourDescent {
 public:
  struct Entry {
    float square = INFINITY;
    Node row = no_node;
    bool is_new = true;
  };

  NeighbourDescent(const PaddedRows& rows, Index count)
      : rows_(rows), size_(rows.storage.rows()), count_(count), lists_(size_ * count) {}

  std::span<const Entry> operator[](Index row) const {
    return {&lists_[row * count_], &lists_[row * count_] + count_};
  }

  bool offer(Index row, Index other, float square) {
    Entry* const first = &lists_[row * count_];
    Entry* place = first + count_ - 1;
    if (square >= place->square || row == other ||
        std::any_of(first, place, [&](const Entry& entry) { return entry.row == other; }))
      return false;
    for (; place > first && place[-1].square > square; --place) *place = place[-1];
    *place = {square, static_cast<Node>(other), true};
    return true;
  }

  void join(std::span<const Index> leaf) {
    for (const Index row : leaf) prefetch((*this)[row]);
    for (std::size_t i = 0; i < leaf.size(); ++i) {
      for (const Index other : leaf.first(i)) {
        const float square = rows_.squared_distance(leaf[i], other);
        offer(leaf[i], other, square);
        offer(other, leaf[i], square);
      }
    }
  }

  // Distances that overflow would leave a list short.
  void fill_up() {
    for (Index row = 0; row < size_; ++row) {
      for (Index k = 1; k < size_ && (*this)[row].back().row == no_node; ++k)
        offer(row, (row + k) % size_, std::numeric_limits<float>::max());
    }
  }

  /// Returns the share of the entries that changed.
  double improve() {
    const std::vector<Link> links = take_links();
    const double changes = parallel_sum(size_, 256, [&](Index begin, Index end) {
      Index changed = 0;
      std::array<Edge, 2048> tried{};
      tried.fill({no_node, no_node});
      std::vector<Node> candidates;
      for (Index row = begin; row < end; ++row) {
        for (const Link& next : links_of(links, std::min(row + 1, end - 1))) {
          if (next.row != no_node) prefetch(links_of(links, next.row));
        }
        find_candidates(links, row, tried, candidates);
        rows_.for_each_fetched<Node>(candidates, [&](Index k) {
          changed += offer(row, candidates[k], rows_.squared_distance(row, candidates[k])) ? 1 : 0;
        });
      }
      return static_cast<double>(changed);
    });
    return changes / static_cast<double>(lists_.size());
  }

 private:
  struct Link {
    Node row = no_node;
    bool is_new = false;
  };
  static constexpr Index most_outward = 16;
  static constexpr Index most_links = 28;

  static std::span<const Link> links_of(std::span<const Link> links, Index row) {
    return links.subspan(row * most_links, most_links);
  }

  // The links of a row's links, of which one is new. `tried` has recent pairs, by the last bits of their
  // ends.
  static void find_candidates(std::span<const Link> links, Index row, std::array<Edge, 2048>& tried,
                              std::vector<Node>& candidates) {
    candidates.clear();
    for (const Link& near : links_of(links, row)) {
      if (near.row == no_node) break;
      for (const Link& far : links_of(links, near.row)) {
        if (far.row == no_node) break;
        const Edge pair{static_cast<Node>(row), far.row};
        if ((near.is_new || far.is_new) && std::exchange(tried[far.row % tried.size()], pair) != pair)
          candidates.push_back(far.row);
      }
    }
  }

  // For each row: its nearest, and then some of the rows that have it among theirs.
  std::vector<Link> take_links() {
    const Index outward = std::min(count_, most_outward);
    std::vector<Link> links(size_ * most_links);
    std::vector<Index> filled(size_, outward);
    for (Index row = 0; row < size_; ++row) {
      for (Index k = 0; k < outward; ++k) {
        Entry& entry = lists_[row * count_ + k];
        if (const Node later = lists_[std::min(row + 2, size_ - 1) * count_ + k].row; later != no_node) {
          __builtin_prefetch(&(*this)[later][outward - 1]);
          __builtin_prefetch(&links[later * most_links + outward]);
        }
        links[row * most_links + k] = {entry.row, entry.is_new};
        const bool is_mutual = entry.square <= (*this)[entry.row][outward - 1].square;
        if (!is_mutual && filled[entry.row] < most_links)
          links[entry.row * most_links + filled[entry.row]++] = {static_cast<Node>(row), entry.is_new};
        entry.is_new = false;
      }
    }
    return links;
  }

  const PaddedRows& rows_;

  Index size_;
  Index count_;
  std::vector<Entry> lists_;
};

// Best-first search along the links of a graph. It keeps the `beam` nearest rows that it has seen.
std::vector<Node> search_graph(const float* query, std::vector<Node> fresh, const Adjacency& graph,
                               const PaddedRows& rows, Index beam,
                               const std::function<bool(Node)>& is_first_visit) {
  struct Found {
    float square;
    Node row;
    bool is_open = true;
  };
  std::vector<Found> best;
  while (true) {
    std::erase_if(fresh, std::not_fn(is_first_visit));
    rows.for_each_fetched<Node>(fresh, [&](Index k) {
      const float square = rows.squared_distance(query, fresh[k]);
      best.insert(std::ranges::upper_bound(best, square, {}, &Found::square), {square, fresh[k]});
      if (std::ssize(best) > beam) best.pop_back();
    });
    const auto next = std::ranges::find(best, true, &Found::is_open);
    if (next == best.end()) break;
    next->is_open = false;
    fresh.assign(graph[next->row].begin(), graph[next->row].end());
  }
  std::vector<Node> nearest(best.size());
  std::ranges::transform(best, nearest.begin(), &Found::row);
  return nearest;
}

}  // namespace

std::vector<std::vector<Node>> exact_neighbours(const Tensor& rows, Index count) {
  const PointSet table(rows.on(nullptr));
  return nearest_points(table, table, all_nodes(table.size()), count);
}

std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, Index count, std::uint64_t seed) {
  constexpr Index shortest_list = 16;
  // Rows of pure noise would take more rounds the more there are, and for little gain.
  constexpr int most_rounds = 6;
  constexpr double least_change = 0.01;
  const DeviceScope on_cpu(Device::cpu);
  const Index length = std::min(std::max(count, shortest_list), rows.rows() - 1);
  std::vector<std::vector<Node>> nearest(rows.rows());
  if (length < 1) return nearest;
  // In the order of a first tree, most rows that a row is compared with are already in the cache.
  std::vector<Index> original = indices(rows.rows());
  split_rows_by_lines(original, PaddedRows(rows), shortest_list, seed, [](std::span<const Index>) {});
  const PaddedRows ordered(gather_rows(rows, original));
  NeighbourDescent lists(ordered, length);
  const Index trees = rows.width() <= 4 ? 2 : 8;
  for (Index tree = 0; tree < trees; ++tree) {
    std::vector<Index> order = indices(rows.rows());
    split_rows_by_lines(order, ordered, 4 * length, Random::bits_at(seed, 4 + tree),
                        std::bind_front(&NeighbourDescent::join, &lists));
  }
  lists.fill_up();
  for (int round = 0; round < most_rounds; ++round) {
    if (lists.improve() < least_change) break;
  }
  for (Index row = 0; row < rows.rows(); ++row) {
    for (const NeighbourDescent::Entry& entry : lists[row].first(std::min(count, length)))
      nearest[original[row]].push_back(static_cast<Node>(original[entry.row]));
  }
  return nearest;
}

// The graph may have several components, so a search starts from the nearest of a sample.
std::vector<std::vector<Node>> approximate_neighbours(const Tensor& rows, const Tensor& others, Index count,
                                                      std::uint64_t seed) {
  constexpr Index sampled_rows = 1000;
  constexpr Index links = 16;
  const DeviceScope on_cpu(Device::cpu);
  const Adjacency graph =
      Adjacency::undirected(rows.rows(), edges_to_neighbours(approximate_neighbours(rows, links, seed)));
  const std::vector<Index> sample = Random(seed, "starts").subset(rows.rows(), std::max(sampled_rows, count));
  std::vector<std::vector<Node>> nearest =
      nearest_points(PointSet(gather_rows(rows, sample)), PointSet(others), all_nodes(others.rows()), count,
                     [](Node, Node) { return true; });
  const PaddedRows known(rows);
  const PaddedRows queries(others);
  parallel_for(others.rows(), 1024, [&](Index begin, Index end) {
    std::vector<Index> last_visitor(rows.rows(), -1);
    for (Index query = begin; query < end; ++query) {
      for (Node& start : nearest[query]) start = static_cast<Node>(sample[start]);
      nearest[query] =
          search_graph(queries.data + query * queries.width, nearest[query], graph, known, count + links,
                       [&](Node row) { return std::exchange(last_visitor[row], query) != query; });
      nearest[query].resize(std::min(count, std::ssize(nearest[query])));
    }
  });
  return nearest;
}

std::vector<Edge> edges_to_neighbours(const std::vector<std::vector<Node>>& nearest) {
  std::vector<Edge> edges;
  for (Node row = 0; row < std::ssize(nearest); ++row) {
    for (const Node other : nearest[row]) edges.push_back({row, other});
  }
  return edges;
}

}  // namespace horo
