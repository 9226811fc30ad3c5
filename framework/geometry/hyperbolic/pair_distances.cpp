#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/geometry/hyperbolic/formulas.hpp>
#include <horo/framework/geometry/hyperbolic/pair_distances.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

struct PairTables {
  Tensor squares;
  Tensor inverse_row_gaps;
  Tensor inverse_column_gaps;
  // d(distance) / d(square). Undefined if no gradient is needed.
  Tensor derivatives;
};

template <class T, bool Squared>
void fill_distances(const PairTables& tables, double curvature, const Tensor& distances) {
  const Index columns = distances.width();
  const ball::Distance<T> distance_at(curvature);
  const T* of_columns = tables.inverse_column_gaps.data<T>();
  parallel_evenly(distances.rows(), rows_per_task(4 * columns), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      const T of_row = tables.inverse_row_gaps.data<T>()[row];
      const T* squares = tables.squares.data<T>() + row * columns;
      T* out = distances.data<T>() + row * columns;
      T* derivatives = tables.derivatives.defined() ? tables.derivatives.data<T>() + row * columns : nullptr;
      kernels::for_each_whole_vector<T>(columns, [=](const auto& slot) {
        const kernels::Vector<T> inverse_gaps = of_row * slot.load(of_columns);
        const auto distance = distance_at(slot.load(squares) * inverse_gaps);
        slot.store(out, Squared ? distance.value * distance.value : distance.value);
        if (derivatives != nullptr)
          slot.store(derivatives,
                     inverse_gaps * (Squared ? distance.derivative_of_square() : distance.derivative()));
      });
    }
  });
}

// A distance depends only on square / (row gap · column gap), so its derivative with respect to a gap follows
// from that with respect to the square.
template <class T>
void backward_pairs(const PairTables& tables, const Tensor& grad, const Tensor& row_gaps,
                    const Tensor& column_gaps) {
  const Index columns = grad.width();
  const Index chunk = std::max<Index>(64, rows_per_task(columns));
  const Tensor by_squares = Tensor::empty(grad.shape(), grad.dtype());
  const Tensor row_sums = Tensor::empty({grad.rows()}, grad.dtype());
  const Tensor column_sums = Tensor::zeros({divide_up(grad.rows(), chunk), columns}, grad.dtype());
  parallel_for(grad.rows(), chunk, [&](Index begin, Index end) {
    T* of_columns = column_sums.data<T>() + begin / chunk * columns;
    for (Index row = begin; row < end; ++row) {
      const auto row_of = [&](const Tensor& table) { return table.data<T>() + row * columns; };
      row_sums.data<T>()[row] = kernels::sum_over<T>(
          columns, [of_columns, upstream = row_of(grad), derivatives = row_of(tables.derivatives),
                    squares = row_of(tables.squares), out = row_of(by_squares)]<class Value>(Index j) {
            const Value by_square =
                kernels::load<Value>(upstream + j) * kernels::load<Value>(derivatives + j);
            const Value term = by_square * kernels::load<Value>(squares + j);
            kernels::store(out + j, by_square);
            kernels::store(of_columns + j, kernels::load<Value>(of_columns + j) + term);
            return term;
          });
    }
  });
  tables.squares.add_grad(by_squares);
  row_gaps.add_grad(-row_sums * tables.inverse_row_gaps);
  column_gaps.add_grad(-sum(column_sums, 0) * tables.inverse_column_gaps);
}

}  // namespace

Tensor distances_by_formula(const Tensor& squares, const Tensor& row_gaps, const Tensor& column_gaps,
                            const Tensor& c, bool squared) {
  const std::initializer_list<Tensor> scalars{squares, as_column(row_gaps), expand_dims(column_gaps, -2), c};
  return squared ? row_op("pairwise_distance", formulas::PairDistance<true>{}, {}, scalars)
                 : row_op("pairwise_distance", formulas::PairDistance<false>{}, {}, scalars);
}

Tensor distances_of_pairs(const Tensor& squares, const Tensor& row_gaps, const Tensor& column_gaps, double c,
                          bool squared) {
  if (!kernels::runs_on_cpu(squares))
    return distances_by_formula(squares, row_gaps, column_gaps, Tensor::scalar(c), squared);
  PairTables tables{squares, 1 / row_gaps.detach(), 1 / column_gaps.detach(), {}};
  if (Tape::current() != nullptr && (squares.tracked() || row_gaps.tracked() || column_gaps.tracked()))
    tables.derivatives = Tensor::empty(squares.shape(), squares.dtype());
  const Tensor distances = Tensor::empty(squares.shape(), squares.dtype());
  dispatch(squares.dtype(), [&]<class T>() {
    (squared ? fill_distances<T, true> : fill_distances<T, false>)(tables, c, distances);
  });
  const auto composed = [=] {
    return distances_by_formula(squares, row_gaps, column_gaps, Tensor::scalar(c), squared);
  };
  return record(
      distances, {squares, row_gaps, column_gaps}, differentiable_as(composed, [=](const Tensor& grad) {
        dispatch(grad.dtype(), [&]<class T>() { backward_pairs<T>(tables, grad, row_gaps, column_gaps); });
      }));
}

}  // namespace horo
