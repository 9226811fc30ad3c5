#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/maps/map_start.hpp>
#include <horo/models/maps/row_reduction.hpp>

namespace horo {
namespace {

Tensor of_unit_length(const Tensor& vectors) {
  const Tensor centred = vectors - mean(vectors, 0);
  return centred / (sqrt(mean(dot(centred, centred))) + 1e-300);
}

// Equal points would never part, and nor would a map leave the axes that it starts on.
Tensor jittered(const Tensor& vectors, Random& random) {
  return of_unit_length(vectors) + Tensor::normal(vectors.shape(), 1e-3, random, DType::float64);
}

Tensor orthonormal_columns(const Tensor& matrix) {
  std::vector<Tensor> columns;
  for (Tensor column : unstack(matrix, 1)) {
    for (const Tensor& earlier : columns) column = column - dot(column, earlier) * earlier;
    columns.push_back(column / (norm(column) + 1e-300));
  }
  return stack(columns, 1);
}

}  // namespace

Tensor principal_start(const NeighbourGraph& graph, Index dim, Random& random) {
  const Tensor along = principal_components(graph.rows, dim);
  return jittered(pad(cast(along, DType::float64), 1, 0, dim - along.width()), random);
}

// Subspace iteration, from the principal components so that separate clusters keep their places.
Tensor spectral_start(const NeighbourGraph& graph, Index dim, Random& random) {
  constexpr int steps = 500;
  const Index size = graph.rows.rows();
  std::vector<SparseMatrix::Entry> entries;
  for (Index row = 0; row < size; ++row) {
    for (const Node other : graph.nearest[row])
      entries.insert(entries.end(), {{row, other, 1}, {other, row, 1}});
  }
  const SparseMatrix adjacency(size, size, entries);
  const Tensor roots = sqrt(matmul(adjacency, Tensor::full({size, 1}, 1, DType::float64)));
  Tensor vectors = principal_start(graph, dim, random) * roots;
  for (int step = 0; step < steps; ++step) {
    // Adding the vectors themselves keeps negative eigenvalues from leading.
    vectors = (vectors + 3 * matmul(adjacency, vectors / roots) / roots) / 4;
    if (step % 10 == 9) vectors = slice(orthonormal_columns(concatenate({roots, vectors}, 1)), 1, 1, dim + 1);
  }
  return jittered(vectors / roots, random);
}

// Mean shift, from the neighbour that has the most others about it. A mean of all would fall between
// clusters.
Tensor place_among(const Tensor& points, const NeighbourLists& nearest, const std::vector<bool>& is_copy) {
  constexpr int steps = 3;
  constexpr Index batch_rows = 1024;
  const Manifold& manifold = *points.manifold();
  const Index count = std::ssize(nearest.front());
  std::vector<double> by_rank;
  by_rank.reserve(count);
  for (Index rank = 0; rank < count; ++rank) by_rank.push_back(1 / static_cast<double>(1 + rank));
  const Tensor ranks({count}, by_rank, points.dtype());
  Index first = 0;
  return in_batches_of(std::ssize(nearest), batch_rows, [&](Index size) {
    std::vector<Index> rows;
    for (Index row = first; row < first + size; ++row) {
      for (const Node other : nearest[row]) rows.push_back(is_copy[row] ? nearest[row].front() : other);
    }
    first += size;
    const Tensor around = reshape(gather_rows(points, rows), {size, count, points.width()});
    const Tensor apart = manifold.batched_distance(around, around);
    const Tensor width =
        expand_dims(expand_dims(take(sort(reshape(apart, {size, count * count})), count * count / 3, 1), 1),
                    1) +
        1e-6;
    const auto weights_at = [&](const Tensor& distances) { return ranks / (1 + square(distances / width)); };
    std::vector<Index> starts = argmax(sum(weights_at(apart), 2));
    for (Index row = 0; row < size; ++row) starts[row] = rows[row * count + starts[row]];
    Tensor placed = reshape(gather_rows(points, starts), {size, 1, points.width()});
    for (int step = 0; step < steps; ++step)
      placed = manifold.midpoint(around, square(weights_at(manifold.batched_distance(placed, around))));
    return reshape(placed, {size, points.width()});
  });
}

}  // namespace horo
