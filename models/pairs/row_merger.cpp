#include <horo/framework/ops/ops.hpp>
#include <horo/models/pairs/row_merger.hpp>

namespace horo {

namespace {

Tensor polar_mean(const Manifold& ball, const Tensor& x, const Tensor& y, const Tensor& weights_of_y) {
  const Tensor of_x = ball.to_tangent(x) * as_column(1 - weights_of_y);
  const Tensor of_y = ball.to_tangent(y) * as_column(weights_of_y);
  const Tensor radii = norm(of_x, Axis::keep) + norm(of_y, Axis::keep);
  return ball.from_tangent((of_x + of_y) * radii / (norm(of_x + of_y, Axis::keep) + 1e-300));
}

}  // namespace

RowMerger::RowMerger(const PointTable& table, DataParallel& parallel, bool takes_angular_steps)
    : table_(table),
      parallel_(parallel),
      ball_(table.c() > 0 ? poincare(table.c()) : euclidean()),
      averages_radii_(takes_angular_steps && table.c() > 0),
      moved_(table.size()),
      joined_(table.size()) {}

void RowMerger::merge() {
  const std::vector<SparseRows> parts = parallel_.exchange(take_moved_rows());
  for (const SparseRows& part : parts) join(part);
  for (const SparseRows& part : parts) {
    for (const Index row : part.rows) joined_[row] = 0;
  }
}

SparseRows RowMerger::take_moved_rows() {
  std::vector<Index> rows;
  for (Index row = 0; row < table_.size(); ++row) {
    if (moved_[row].load(std::memory_order_relaxed)) rows.push_back(row);
  }
  for (const Index row : rows) moved_[row].store(false, std::memory_order_relaxed);
  return {rows, table_.coordinates(rows)};
}

void RowMerger::join(const SparseRows& received) {
  const Index dim = table_.dim();
  std::vector<Index> contested;
  std::vector<double> weights;
  const double* positions = received.values.data<double>();
  for (Index i = 0; i < std::ssize(received.rows); ++i) {
    const Index row = received.rows[i];
    if (++joined_[row] == 1) {
      table_.set(row, positions + i * dim);
    } else {
      contested.push_back(i);
      weights.push_back(1.0 / joined_[row]);
    }
  }
  const std::vector<Index> rows = picked(received.rows, contested);
  const Tensor so_far = table_.coordinates(rows);
  const Tensor added = gather_rows(received.values, contested);
  const Tensor shares({std::ssize(weights)}, weights);
  const Tensor means =
      averages_radii_ ? polar_mean(*ball_, so_far, added, shares) : ball_->geodesic(so_far, added, shares);
  positions = means.data<double>();
  for (Index i = 0; i < std::ssize(rows); ++i) table_.set(rows[i], positions + i * dim);
}

}  // namespace horo
