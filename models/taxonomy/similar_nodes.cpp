#include <algorithm>

#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/taxonomy/similar_nodes.hpp>

namespace horo {

Tensor unit_rows(const Tensor& rows) { return cast(rows / (norm(rows, Axis::keep) + 1e-30), DType::float32); }

Whitening Whitening::of(const Tensor& rows) {
  constexpr Index most_axes = 512;
  const Tensor centre = mean(rows, 0);
  const Tensor centred = rows - centre;
  const Tensor axes = principal_axes(centred, std::min(rows.width(), most_axes)).axes;
  const Tensor variances = mean(square(linear(centred, axes)), 0);
  return {centre, axes * as_column(pow(variances + 0.1 * mean(variances) + 1e-30, -0.25))};
}

Tensor Whitening::operator()(const Tensor& rows) const { return unit_rows(linear(rows - centre, axes)); }

std::vector<ScoredNode> best_of(std::vector<ScoredNode> nodes, Index count) {
  const auto last = nodes.begin() + std::min(count, std::ssize(nodes));
  std::ranges::partial_sort(nodes, last, {},
                            [](const ScoredNode& each) { return std::pair(-each.score, each.node); });
  return {nodes.begin(), last};
}

std::vector<std::vector<ScoredNode>> most_similar(const Tensor& queries, const Tensor& vectors,
                                                  std::span<const Index> nodes, Index count,
                                                  std::span<const Index> selves) {
  const Tensor table = gather_rows(vectors, nodes);
  std::vector<std::vector<ScoredNode>> lists(queries.rows());
  parallel_for(queries.rows(), 96, [&](Index begin, Index end) {
    const Tensor products = linear(slice(queries, 0, begin, end), table);
    const auto* next = products.data<const float>();
    std::vector<ScoredNode> all;
    for (Index i = begin; i < end; ++i) {
      all.clear();
      for (const Index node : nodes) {
        const float product = *next++;
        if (selves.empty() || node != selves[i]) all.push_back({static_cast<Node>(node), product});
      }
      lists[i] = best_of(all, count);
    }
  });
  return lists;
}

}  // namespace horo
