#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/pairs/hard_negatives.hpp>

namespace horo {

namespace {
// A dead end gets a self-loop, so that a step needs no branch.
Adjacency onward_steps(const Graph& graph) {
  const Adjacency steps = graph.kind.closed ? graph.parents.reversed() : graph.neighbours();
  std::vector<Edge> edges = steps.edges();
  for (Node node = 0; node < steps.nodes(); ++node) {
    if (steps.degree(node) == 0) edges.push_back({node, node});
  }
  return {steps.nodes(), edges};
}

Node any_of(std::span<const Node> nodes, Random& random) { return nodes[random.below(std::ssize(nodes))]; }

}  // namespace

HardNegatives::HardNegatives(const Graph& graph, std::vector<Node> anchors, Index count, Random& random)
    : related_(graph.pairs),
      onward_(onward_steps(graph)),
      anchors_(std::move(anchors)),
      count_(count),
      lists_(graph.nodes() * count) {
  for (const Node anchor : anchors_) {
    for (Index k = 0; k < count; ++k)
      lists_[anchor * count + k] =
          related_.non_neighbour(anchor, random.below(related_.non_neighbours(anchor)));
  }
}

// The short walks advance together, so that their memory reads overlap.
void HardNegatives::suggest(Node anchor, const WeightedDraw& popular, Random& random,
                            std::vector<Node>& suggestions) const {
  constexpr Index part = 6;
  suggestions.resize(8 * part);
  const auto parts = [&](Index first, Index end) {
    return std::span(suggestions).subspan(first * part, (end - first) * part);
  };
  const std::span<const Node> relatives = related_[anchor];
  for (Node& node : parts(0, 1)) node = static_cast<Node>(popular(random));
  for (Node& node : parts(1, 2)) node = any_of((*this)[anchor], random);
  for (Node& node : parts(2, 7))
    node = random.below(std::ssize(relatives) + 1) == 0 ? anchor : any_of(relatives, random);
  for (Node& node : parts(7, 8)) node = any_of((*this)[anchor], random);
  for (Node& node : parts(1, 4)) node = any_of((*this)[node], random);
  for (Node& node : parts(4, 8)) node = any_of(onward_[node], random);
  for (Node& node : parts(4, 5)) node = any_of(onward_[node], random);
}

void HardNegatives::refresh(const PointSet& points, const WeightedDraw& popular, Random& random,
                            DataParallel* parallel) {
  constexpr Index anchors_per_task = 256;
  const std::uint64_t seed = random.bits();
  // Suggestions come from the old lists, so that the result does not depend on the threads.
  std::vector<Node> improved = lists_;
  // Ranks take whole tasks, so that the result does not depend on the number of ranks either.
  const auto [first_task, end_task] = shard_of(divide_up(std::ssize(anchors_), anchors_per_task), parallel);
  const Index first = first_task * anchors_per_task;
  const auto anchors =
      std::span(anchors_).subspan(first, std::min(end_task * anchors_per_task, std::ssize(anchors_)) - first);
  parallel_for(std::ssize(anchors), anchors_per_task, [&](Index begin, Index end) {
    Random own(seed + first + begin);
    std::vector<Node> suggestions;
    std::vector<double> suggested_keys;
    std::vector<double> keys;
    for (const Node anchor : anchors.subspan(begin, end - begin)) {
      const std::span list = std::span(improved).subspan(anchor * count_, count_);
      suggest(anchor, popular, own, suggestions);
      points.distance_keys(anchor, list, keys);
      points.distance_keys(anchor, suggestions, suggested_keys);
      auto furthest = std::ranges::max_element(keys);
      for (std::size_t i = 0; i < suggestions.size(); ++i) {
        const Node node = suggestions[i];
        if (suggested_keys[i] >= *furthest || node == anchor || std::ranges::count(list, node) > 0 ||
            related_.contains({anchor, node}))
          continue;
        list[furthest - keys.begin()] = node;
        *furthest = suggested_keys[i];
        furthest = std::ranges::max_element(keys);
      }
    }
  });
  lists_ = std::move(improved);
  if (parallel != nullptr) exchange(anchors, *parallel);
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
    std::ranges::transform(saved.values<T>(), lists_.begin(), [](T node) { return static_cast<Node>(node); });
  });
}

}  // namespace horo
