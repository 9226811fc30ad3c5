// The row engine of the CPU: reduce each row to inner products, run the formula on a block of them, combine.
#include <horo/framework/backend/cpu/rows.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/backend/cpu/strided.hpp>
#include <horo/framework/ops/row_call.hpp>

namespace horo {
namespace {

using Column = RowFormula::Column;
using Stage = RowFormula::Stage;
constexpr int block_rows = RowFormula::block_rows;

constexpr int slot(Row row) { return static_cast<int>(row); }
constexpr bool names_mix(RowDot dot) { return dot.left == Row::w || dot.right == Row::w; }

// A block's rows should still be in the first-level cache when they are combined.
Index rows_per_block(Index width) {
  constexpr Index elements_per_block = 2048;
  return std::min<Index>(block_rows, round_up(divide_up(elements_per_block, width + 1), RowFormula::padding));
}

// Whether it is one vector that is broadcast to many rows, as a bias is.
bool is_shared(const RowCall& call, int argument) {
  return argument < call.vectors && call.arguments[argument].rank() == 1 && call.shape.size() > 1;
}

// Where the rows of an argument are, for each row of a call.
struct Source {
  const void* data = nullptr;
  DType dtype;
  // In rows: 1, or 0 if one row is broadcast to all. Any other broadcast uses `walk`.
  Index step = 0;
  std::unique_ptr<kernels::StridedWalk<1>> walk;

  Source(const RowCall& call, int argument) : dtype(call.arguments[argument].dtype()) {
    const Tensor& tensor = call.arguments[argument];
    data = dispatch(dtype, [&]<class T>() -> const void* { return tensor.data<const T>(); });
    const Index own_rows = argument < call.vectors ? tensor.rows() : tensor.size();
    step = own_rows == 1 ? 0 : 1;
    if (own_rows != 1 && own_rows != call.shape.size()) {
      walk = std::make_unique<kernels::StridedWalk<1>>(
          call.shape,
          std::array<kernels::Strides, 1>{kernels::broadcast_strides(call.shape_of(argument), call.shape)});
    }
  }

  // Calls visit(row of the block, rows in this run, row of the argument, its step) to cover a block.
  template <class Visit>
  void follow(Index first, int rows, const Visit& visit) const {
    if (!walk) return visit(Index{0}, Index{rows}, first * step, step);
    walk->walk(first, first + rows, [&](Index position, Index length, const auto& offsets) {
      visit(position - first, length, offsets[0], walk->steps()[0]);
    });
  }
};

// Works through the rows of a call, a block at a time. The arrays are scratch, written before they are read.
template <class T>
class RowWorker {
 public:
  RowWorker(const RowCall& call, std::span<const Source> sources)
      : call_(call), sources_(sources), layout_(call.layout()), width_(call.width), stride_(call.stride) {
    const auto has_walk = [](const Source& source) { return source.walk != nullptr; };
    if (!mixes() && std::ranges::none_of(sources.first(call.vectors), has_walk)) return;
    // Not a tensor, whose buffer could come from another core's cache.
    thread_local std::vector<kernels::Vector<T>> storage;
    const Index vectors =
        divide_up(std::min(rows_per_block(stride_), call.shape.size()) * width_, kernels::lanes_of<T>);
    if (std::ssize(storage) < scratch_blocks * vectors) storage.resize(scratch_blocks * vectors);
    scratch_ = std::span(storage).first(scratch_blocks * vectors);
  }

  void forward(Index first, int rows, T* result) {
    load(first, rows);
    take_dots(false);
    if (mixes()) mix();
    take_dots(true);
    for (int k = 0; k < layout_.dots.size && call_.dots.defined(); ++k) {
      std::copy_n(in_[k].data(), rows, saved_dots(k));
    }
    call_.formula->evaluate(Stage::result, in_.data(), out_.data(), rows);
    if (layout_.terms.size == 0) return store(out_[0], result + first);
    Terms terms;
    for (int k = 0; k < layout_.terms.size; ++k) terms.add(out_[k], rows_of(layout_.terms[k]));
    combine(terms, result + offset_of(first), stride_);
  }

  // Writes each defined tensor of `grads` with one row for each row of the call or, if the argument
  // `is_shared`, for each block.
  void backward(Index first, int rows, const T* grad, const std::vector<Tensor>& grads) {
    load(first, rows);
    for (int k = 0; k < layout_.dots.size; ++k) {
      std::copy_n(saved_dots(k), rows, in_[k].data());
      pad(in_[k]);
    }
    if (mixes()) mix();
    backward_result(grad);
    if (mixes()) backward_mix();
    for (int i = 0; i < std::ssize(grads); ++i) {
      if (!grads[i].defined()) continue;
      if (is_shared(call_, i)) {
        const Terms terms = vector_grad(static_cast<Row>(i));
        kernels::total_of_rows<T>({terms.items.data(), terms.size},
                                  grads[i].data<T>() + offset_of(first / rows_per_block(stride_)), rows_,
                                  width_);
      } else if (i < call_.vectors) {
        combine(vector_grad(static_cast<Row>(i)), grads[i].data<T>() + offset_of(first), stride_);
      } else {
        const Column& column = in_grad_[layout_.dots.size + i - call_.vectors];
        dispatch(grads[i].dtype(), [&]<class S>() { store(column, grads[i].data<S>() + first); });
      }
    }
  }

 private:
  using Rows = kernels::Rows<T>;
  // One block for each vector, which may have to be gathered or mixed, and one for the gradient of w.
  static constexpr Index scratch_blocks = slot(Row::w) + 2;

  struct Terms {
    void add(const Column& scales, const Rows& rows) { items[size++] = {scales.data(), rows}; }
    std::array<kernels::ScaledRows<T>, RowLayout::max_inputs + RowLayout::max_outputs + 1> items;
    std::size_t size = 0;
  };

  bool mixes() const { return call_.formula->mix != RowFormula::Mix::none; }
  const Rows& rows_of(Row row) const { return vectors_[slot(row)]; }
  Index offset_of(Index row) const { return row * stride_ + call_.first_column; }
  double* saved_dots(int k) const { return call_.dots.data<double>() + k * call_.dots.width() + first_; }
  T* scratch(Index block) const {
    return reinterpret_cast<T*>(scratch_.data() + block * (scratch_.size() / scratch_blocks));
  }

  // Padding lanes repeat the last row, so that they hold only valid inputs.
  void pad(Column& column) const {
    std::fill(column.begin() + rows_, column.begin() + round_up(rows_, RowFormula::padding),
              column[rows_ - 1]);
  }

  template <class S>
  void store(const Column& column, S* to) const {
    for (int r = 0; r < rows_; ++r) to[r] = static_cast<S>(column[r]);
  }

  void dots(const Rows& a, const Rows& b, Column& column) const {
    kernels::row_dots(a, b, column.data(), rows_, width_);
    pad(column);
  }

  void combine(const Terms& terms, T* to, Index stride) const {
    kernels::combine_rows<T>({terms.items.data(), terms.size}, to, rows_, width_, stride);
  }

  void load(Index first, int rows) {
    first_ = first;
    rows_ = rows;
    for (int i = 0; i < call_.vectors; ++i) load_vector(i);
    for (int i = 0; i < layout_.scalars; ++i) {
      const Source& source = sources_[call_.vectors + i];
      Column& column = in_[layout_.dots.size + i];
      dispatch(source.dtype, [&]<class S>() { load_scalar<S>(source, column); });
      pad(column);
    }
  }

  void load_vector(int i) {
    const Source& source = sources_[i];
    const auto* data = static_cast<const T*>(source.data);
    if (!source.walk) {
      vectors_[i] = {data + offset_of(first_ * source.step), source.step * stride_};
      return;
    }
    T* copy = scratch(i);
    source.follow(first_, rows_, [&](Index position, Index length, Index row, Index step) {
      for (Index r = 0; r < length; ++r)
        std::copy_n(data + offset_of(row + r * step), width_, copy + (position + r) * width_);
    });
    vectors_[i] = {copy, width_};
  }

  template <class S>
  void load_scalar(const Source& source, Column& column) const {
    const auto* data = static_cast<const S*>(source.data);
    source.follow(first_, rows_, [&](Index position, Index length, Index row, Index step) {
      if (step == 0) {
        std::fill_n(&column[position], length, data[row]);
      } else {
        std::copy_n(data + row, length, &column[position]);
      }
    });
  }

  // The products with w wait until w is mixed, and read as zero until then.
  void take_dots(bool with_mix) {
    for (int k = 0; k < layout_.dots.size; ++k) {
      const RowDot dot = layout_.dots[k];
      if (names_mix(dot) == with_mix) {
        dots(rows_of(dot.left), rows_of(dot.right), in_[k]);
      } else if (!with_mix) {
        std::fill_n(in_[k].data(), round_up(rows_, RowFormula::padding), 0);
      }
    }
  }

  void mix() {
    call_.formula->evaluate(Stage::mix, in_.data(), mix_.data(), rows_);
    Terms terms;
    terms.add(mix_[0], rows_of(Row::x));
    terms.add(mix_[1], rows_of(Row::y));
    T* rows = scratch(slot(Row::w));
    if (call_.formula->mix == RowFormula::Mix::varying) {
      kernels::combine_rows_exactly(terms.items[0], terms.items[1], rows, rows_, width_);
    } else {
      combine(terms, rows, width_);
    }
    vectors_[slot(Row::w)] = {rows, width_};
  }

  void backward_result(const T* grad) {
    if (layout_.terms.size == 0) {
      std::copy_n(grad + first_, rows_, out_grad_[0].data());
      pad(out_grad_[0]);
    } else {
      result_grad_ = {grad + offset_of(first_), stride_};
      for (int k = 0; k < layout_.terms.size; ++k)
        dots(result_grad_, rows_of(layout_.terms[k]), out_grad_[k]);
    }
    for (int k = 0; k < layout_.inputs(); ++k)
      std::fill_n(in_grad_[k].data(), round_up(rows_, RowFormula::padding), 0);
    call_.formula->differentiate(Stage::result, in_.data(), out_.data(), out_grad_.data(), in_grad_.data(),
                                 rows_);
  }

  void backward_mix() {
    T* rows = scratch(scratch_blocks - 1);
    combine(vector_grad(Row::w), rows, width_);
    mix_grad_ = {rows, width_};
    if (call_.formula->mix == RowFormula::Mix::varying) {
      for (const int i : {0, 1}) dots(mix_grad_, vectors_[i], out_grad_[i]);
      call_.formula->differentiate(Stage::mix, in_.data(), mix_.data(), out_grad_.data(), in_grad_.data(),
                                   rows_);
    }
  }

  // A vector's gradient comes from its term in the result, from its inner products, and from the mix.
  Terms vector_grad(Row row) {
    Terms terms;
    for (int k = 0; k < layout_.terms.size; ++k) {
      if (layout_.terms[k] == row) terms.add(out_[k], result_grad_);
    }
    for (int k = 0; k < layout_.dots.size; ++k) {
      const auto [left, right] = layout_.dots[k];
      if (left != row && right != row) continue;
      if (left == right) {
        for (int r = 0; r < rows_; ++r) in_grad_[k][r] *= 2;
      }
      terms.add(in_grad_[k], rows_of(left == row ? right : left));
    }
    if (mixes() && slot(row) < 2) terms.add(mix_[slot(row)], mix_grad_);
    return terms;
  }

  alignas(64) std::array<Column, RowLayout::max_inputs> in_, in_grad_;
  alignas(64) std::array<Column, RowLayout::max_outputs> out_, out_grad_;
  alignas(64) std::array<Column, 2> mix_;
  std::array<Rows, 4> vectors_;
  Rows result_grad_, mix_grad_;
  const RowCall& call_;
  std::span<const Source> sources_;
  const RowLayout& layout_;
  std::span<kernels::Vector<T>> scratch_;
  Index width_;
  Index stride_;
  Index first_ = 0;
  int rows_ = 0;
};

template <class T, class Work>
void for_each_block(const RowCall& call, const Work& work) {
  constexpr Index formula_cost = 32;  // in elements of a row
  const Index block = rows_per_block(call.stride);
  std::vector<Source> sources;
  sources.reserve(call.arguments.size());
  for (int i = 0; i < std::ssize(call.arguments); ++i) sources.emplace_back(call, i);
  const auto work_through = [&](Index begin, Index end) {
    RowWorker<T> worker(call, sources);
    for (Index first = begin; first < end; first += block)
      work(worker, first, static_cast<int>(std::min(block, end - first)));
  };
  parallel_evenly(call.shape.size(), rows_per_task(2 * (call.width + formula_cost)), work_through, block);
}

}  // namespace

void forward_on_cpu(RowCall& call, const Tensor& result, bool is_recorded) {
  if (is_recorded) call.dots = Tensor::empty({call.layout().dots.size, call.shape.size()}, DType::float64);

  dispatch(result.dtype(), [&]<class T>() {
    for_each_block<T>(
        call, [&](auto& worker, Index first, int rows) { worker.forward(first, rows, result.data<T>()); });
  });
}

Shape grad_shape_on_cpu(const RowCall& call, int argument) {
  return is_shared(call, argument) ? Shape{divide_up(call.shape.size(), rows_per_block(call.stride))}
                                   : call.shape;
}

void backward_on_cpu(const RowCall& call, const Tensor& grad, const std::vector<Tensor>& grads) {
  dispatch(grad.dtype(), [&]<class T>() {
    for_each_block<T>(call, [&](auto& worker, Index first, int rows) {
      worker.backward(first, rows, grad.data<const T>(), grads);
    });
  });
}

}  // namespace horo
