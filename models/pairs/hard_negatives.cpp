
#include <horo/framework/core/memory.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/pairs/hard_negatives.hpp>

namespace horo {

namespace {

constexpr Index anchors_per_task = 256;

// A dead end gets a self-loop, so that a step needs no branch.
Adjacency onward_steps(const Graph& graph) {
  const Adjacency steps = graph.kind.closed ? graph.parents.reversed() : graph.neighbours();
  std::vector<Edge> edges = steps.edges();
  for (Node node = 0; node < steps.nodes(); ++node) {
    if (steps.degree(node) == 0) edges.push_back({node, node});
  }
  return {steps.nodes(), edges};
}

}  // namespace

HardNegatives::HardNegatives(const Graph& graph, std::vector<Node> anchors, Index count, Random& random)
    : related_(graph.pairs),
      onward_(onward_steps(graph)),
      anchors_(std::move(anchors)),
      count_(count),
      lists_(large_vector<Node>(graph.nodes() * count)) {
  for (const Node anchor : anchors_) {
    for (Index k = 0; k < count; ++k)
      lists_[anchor * count + k] =
          related_.non_neighbour(anchor, random.below(related_.non_neighbours(anchor)));
  }
}

kernels::HardNegativeSearch HardNegatives::search_for(kernels::Launch& on, const Node* lists,
                                                      const WeightedDraw& popular) const {
  return {kernels::AdjacencyView::of(related_, on, &uploaded_),
          kernels::AdjacencyView::of(onward_, on, &uploaded_), view_of(popular, on, nullptr), lists, count_};
}

void HardNegatives::refresh(const PointSet& points, const WeightedDraw& popular, Random& random,
                            DataParallel* parallel) {
  // Ranks take whole tasks, so that the result does not depend on their number.
  const auto [first_task, end_task] = shard_of(divide_up(std::ssize(anchors_), anchors_per_task), parallel);
  const Index first = first_task * anchors_per_task;
  const auto anchors =
      std::span(anchors_).subspan(first, std::min(end_task * anchors_per_task, std::ssize(anchors_)) - first);
  const std::uint64_t seed = random.bits() + first;
  current_device() == Device::cpu || points.table() == nullptr
      ? refresh_on_cpu(points, popular, anchors, seed)
      : refresh_on_gpu(points, popular, anchors, seed);
  if (parallel != nullptr) exchange(anchors, *parallel);
}

void HardNegatives::refresh_on_cpu(const PointSet& points, const WeightedDraw& popular,
                                   std::span<const Node> anchors, std::uint64_t seed) {
  kernels::Launch on(Device::cpu);
  const kernels::HardNegativeSearch search = search_for(on, lists_.data(), popular);
  // Suggestions come from the old lists, so that the result does not depend on the threads.
  std::vector<Node> improved = large_vector<Node>(lists_.size());
  std::ranges::copy(lists_, improved.begin());
  parallel_for(std::ssize(anchors), anchors_per_task, [&](Index begin, Index end) {
    Random own(seed + begin);
    std::array<Node, kernels::HardNegativeSearch::suggestions> suggested{};
    std::vector<double> suggested_keys;
    std::vector<double> keys;
    for (const Node anchor : anchors.subspan(begin, end - begin)) {
      const std::span list = std::span(improved).subspan(anchor * count_, count_);
      search.suggest(anchor, own, suggested.data());
      points.distance_keys(anchor, list, keys);
      points.distance_keys(anchor, suggested, suggested_keys);
      search.improve(anchor, list.data(), keys.data(), suggested.data(), suggested_keys.data());
    }
  });
  lists_ = std::move(improved);
}

void HardNegatives::refresh_on_gpu(const PointSet& points, const WeightedDraw& popular,
                                   std::span<const Node> anchors, std::uint64_t seed) {
  constexpr Index suggestions = kernels::HardNegativeSearch::suggestions;
  const Index size = std::ssize(anchors);
  std::vector<Random> generators;
  for (Index begin = 0; begin < size; begin += anchors_per_task) generators.emplace_back(seed + begin);
  kernels::Launch on(Device::cuda);
  Node* lists = on.update(lists_);
  const kernels::HardNegativeSearch search = search_for(on, lists, popular);
  const Node* own = on.read(anchors);
  Node* suggested = on.scratch<Node>(size * suggestions);
  on.items(std::ssize(generators),
           kernels::SuggestNegatives{search, suggested, own, on.read(generators), size, anchors_per_task},
           anchors_per_task * suggestions);
  on.teams(size, count_ + suggestions,
           kernels::ImproveNegatives{search, kernels::PointView::of(points, on), lists,
                                     on.scratch<double>(size * (count_ + suggestions)), suggested, own});
  on.finish();
}

void HardNegatives::exchange(std::span<const Node> own, DataParallel& parallel) {
  const std::vector<Index> rows(own.begin(), own.end());
  const Tensor lists = save();
  const std::vector<SparseRows> parts = parallel.exchange({rows, gather_rows(lists, rows)});
  for (const SparseRows& part : parts) scatter_rows(lists, part.rows, part.values);
  load(lists);
}

Tensor HardNegatives::save() const {
  constexpr Index exact_in_float32 = 1 << 24;
  const Tensor saved = Tensor::empty({related_.nodes(), count_},
                                     related_.nodes() <= exact_in_float32 ? DType::float32 : DType::float64);
  dispatch(saved.dtype(), [&]<class T>() {
    std::ranges::transform(lists_, saved.data<T>(), [](Node node) { return static_cast<T>(node); });
  });
  return saved;
}

void HardNegatives::load(const Tensor& saved) {
  dispatch(saved.dtype(), [&]<class T>() {
    std::ranges::transform(saved.values<const T>(), lists_.begin(),
                           [](T node) { return static_cast<Node>(node); });
  });
}

}  // namespace horo
