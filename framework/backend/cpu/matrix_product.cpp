// Layers multiply a few hundred rows at a time. At that size a general library spends a third of its time
// packing both factors and clearing the result, so this packs one factor, and writes each result once.

#include <array>

#include <horo/framework/backend/cpu/matrix_product.hpp>
#include <horo/framework/backend/cpu/simd.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo::kernels {
namespace {

constexpr Index multiplications_per_task = Index{1} << 18;
// The accumulators of a full tile fill three quarters of the vector registers. A narrower one has more rows,
// since it takes eight sums to keep two units for multiply-adds busy.
constexpr int tile_rows = 6;
constexpr int narrow_tile_rows = 8;
constexpr int tile_vectors = simd_bytes == 64 ? 4 : 2;
// A block of the left factor and a panel of the right one share the second-level cache.
constexpr Index block_bytes = Index{1} << 19;
constexpr Index max_depth = 1024;

template <class T>
struct Strided {
  Strided(Factor<T> factor, Index rows, Index columns)
      : data(factor.data),
        row_step(factor.transposed ? 1 : columns),
        column_step(factor.transposed ? rows : 1) {}

  Strided from(Index row, Index column) const {
    Strided moved = *this;
    moved.data += row * row_step + column * column_step;
    return moved;
  }

  const T* data;
  Index row_step;
  Index column_step;
};

template <std::size_t First, class V, std::size_t... Lane>
[[gnu::always_inline]] inline V interleaved(const V& a, const V& b, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (First + Lane / 2 + Lane % 2 * sizeof...(Lane))...);
}

// Transposes a square of vectors, by interleaving its halves once for each bit of an index.
template <class T>
[[gnu::flatten]] void copy_transposed(const T* from, Index from_step, T* to, Index to_step) {
  constexpr std::size_t lanes = lanes_of<T>;
  std::array<Vector<T>, lanes> rows;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < lanes; ++i) rows[i] = load<Vector<T>>(from + i * from_step);
#pragma GCC unroll 4
  for (std::size_t bit = 1; bit < lanes; bit *= 2) {
    const auto old = rows;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < lanes / 2; ++i) {
      rows[2 * i] = interleaved<0>(old[i], old[i + lanes / 2], std::make_index_sequence<lanes>());
      rows[2 * i + 1] = interleaved<lanes / 2>(old[i], old[i + lanes / 2], std::make_index_sequence<lanes>());
    }
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < lanes; ++i) store(to + i * to_step, rows[i]);
}

// Copies b[depth, columns] into rows of whole vectors, which are padded with zeros.
template <class T>
void pack_panel(const Strided<T> b, Index depth, Index columns, T* panel) {
  constexpr Index lanes = lanes_of<T>;
  const Index width = round_up(columns, lanes);
  const Index whole = columns / lanes * lanes;
  const Index whole_depth = b.column_step == 1 ? depth : depth / lanes * lanes;
  if (b.column_step == 1) {
    // The hardware prefetcher does not detect a stream that reads only a few cache lines of each row.
    constexpr Index rows_ahead = 16;
    for (Index k = 0; k < depth; ++k) {
      const T* ahead = b.from(std::min(k + rows_ahead, depth - 1), 0).data;
      __builtin_prefetch(ahead + columns - 1);
      for (Index j = 0; j < whole; j += lanes) {
        __builtin_prefetch(ahead + j);
        store(panel + k * width + j, load<Vector<T>>(b.from(k, j).data));
      }
    }
  } else {
    for (Index j = 0; j < whole; j += lanes) {
      for (Index k = 0; k < whole_depth; k += lanes)
        copy_transposed(b.from(k, j).data, b.column_step, panel + k * width + j, width);
    }
  }
  for (Index k = whole < width ? 0 : whole_depth; k < depth; ++k) {
    if (whole < width) store(panel + k * width + whole, Vector<T>());
    for (Index j = k < whole_depth ? whole : 0; j < columns; ++j) panel[k * width + j] = *b.from(k, j).data;
  }
}

template <class T>
struct Tile {
  T* out;
  Index out_step;
  Index rows;
  Index columns;
  /// What the product is added to: nothing (null), `out` itself, or one row of biases with a step of 0.
  const T* start;
  Index start_step;

  Tile part(Index row, Index column, Index max_rows, Index max_columns) const {
    return {out + row * out_step + column,
            out_step,
            std::min(max_rows, rows - row),
            std::min(max_columns, columns - column),
            start == nullptr ? nullptr : start + row * start_step + column,
            start_step};
  }
  Tile adding() const { return {out, out_step, rows, columns, out, out_step}; }
};

// Spare rows of a tile repeat the last one, and are not written.
template <int Rows, int Vectors, class T>
void multiply_tile(const Strided<T> a, const T* panel, Index depth, const Tile<T> tile) {
  constexpr Index lanes = lanes_of<T>;
  std::array<const T*, Rows> rows;
  for (int i = 0; i < Rows; ++i) rows[i] = a.from(std::min<Index>(i, tile.rows - 1), 0).data;
  std::array<std::array<Vector<T>, Vectors>, Rows> sums;
#pragma GCC unroll 24
  for (int n = 0; n < Rows * Vectors; ++n) {
    sums[n / Vectors][n % Vectors] = Vector<T>();
    __builtin_prefetch(
        tile.out + std::min<Index>(n / Vectors, tile.rows - 1) * tile.out_step + n % Vectors * lanes, 1);
  }
  for (Index k = 0, along = 0; k < depth; ++k, along += a.column_step) {
    // With one vector of columns, the product waits for the left factor. So the next tile's rows are fetched.
    if constexpr (Vectors == 1) __builtin_prefetch(a.data + (Rows + k % Rows) * a.row_step + along);
#pragma GCC unroll 24
    for (int n = 0; n < Rows * Vectors; ++n) {
      const int i = n / Vectors;
      const int v = n % Vectors;
      sums[i][v] += rows[i][along] * load<Vector<T>>(panel + (k * Vectors + v) * lanes);
    }
  }
  if (tile.rows == Rows && tile.columns == Vectors * lanes) {
#pragma GCC unroll 24
    for (int n = 0; n < Rows * Vectors; ++n) {
      const int i = n / Vectors;
      const int v = n % Vectors;
      if (tile.start != nullptr) sums[i][v] += load<Vector<T>>(tile.start + i * tile.start_step + v * lanes);
      store(tile.out + i * tile.out_step + v * lanes, sums[i][v]);
    }
    return;
  }
  std::array<T, lanes * Rows * Vectors> staged;
#pragma GCC unroll 24
  for (int n = 0; n < Rows * Vectors; ++n) store(&staged[n * lanes], sums[n / Vectors][n % Vectors]);
  for (Index i = 0; i < tile.rows; ++i) {
    for_each_vector<T>(tile.columns, [&, row = tile.part(i, 0, 1, tile.columns)]<class Value>(Index j) {
      const auto sum = load<Value>(&staged[i * Vectors * lanes + j]);
      store(row.out + j, row.start != nullptr ? load<Value>(row.start + j) + sum : sum);
    });
  }
}

template <int Vectors = tile_vectors, class T>
void multiply_panel(const Strided<T> a, const T* panel, Index depth, const Tile<T> strip) {
  if constexpr (Vectors > 1) {
    if (strip.columns <= (Vectors - 1) * lanes_of<T>)
      return multiply_panel<Vectors - 1>(a, panel, depth, strip);
  }
  constexpr int rows = Vectors < tile_vectors ? narrow_tile_rows : tile_rows;
  for (Index row = 0; row < strip.rows; row += rows) {
    const Tile<T> tile = strip.part(row, 0, rows, strip.columns);
    const auto multiply = tile.rows > 4   ? multiply_tile<rows, Vectors, T>
                          : tile.rows > 2 ? multiply_tile<4, Vectors, T>
                                          : multiply_tile<2, Vectors, T>;
    multiply(a.from(row, 0), panel, depth, tile);
  }
}

template <class T>
void multiply_on_one_thread(const Strided<T> a, const Strided<T> b, Index depth, const Tile<T> all) {
  constexpr Index panel_width = tile_vectors * lanes_of<T>;
  // A depth of 0 still takes one slab, which writes the result.
  const Index slab = depth == 0 ? 1 : divide_up(depth, divide_up(depth, max_depth));
  const Index block_rows = round_up(std::max<Index>(128, block_bytes / slab / Index{sizeof(T)}), tile_rows);
  thread_local std::vector<Vector<T>> storage(max_depth * tile_vectors);
  auto* panel = reinterpret_cast<T*>(storage.data());
  for (Index row = 0; row < all.rows; row += block_rows) {
    for (Index k = 0; k == 0 || k < depth; k += slab) {
      for (Index column = 0; column < all.columns; column += panel_width) {
        const Tile<T> strip = (k > 0 ? all.adding() : all).part(row, column, block_rows, panel_width);
        pack_panel(b.from(k, column), std::min(slab, depth - k), strip.columns, panel);
        multiply_panel(a.from(row, k), panel, std::min(slab, depth - k), strip);
      }
    }
  }
}

// Threads that split the rows each pack the same panels. It still pays if those are small, or if the product
// is a weight's gradient: the ops before and after split by rows, and so find theirs in their own core's
// cache.
bool splits_rows(Index rows, Index depth, Index columns, Index tasks, bool is_left_transposed) {
  constexpr Index small_factor = Index{1} << 15;
  return rows > 2 * columns ||
         (is_left_transposed ? rows >= 96 * tasks : rows >= 48 * tasks && depth * columns <= small_factor);
}

template <class T>
void multiply_on_threads(Factor<T> a, Factor<T> b, T* out, Index rows, Index depth, Index columns,
                         const T* bias) {
  const Strided<T> left(a, rows, depth);
  const Strided<T> right(b, depth, columns);
  const Tile<T> all{out, columns, rows, columns, bias, 0};
  const Index tasks = std::clamp<Index>(
      rows * round_up(columns, lanes_of<T>) * depth / multiplications_per_task, 1, thread_count());
  if (columns >= tasks * 2 * lanes_of<T> && !splits_rows(rows, depth, columns, tasks, a.transposed)) {
    parallel_for(columns, round_up(divide_up(columns, tasks), lanes_of<T>), [&](Index begin, Index end) {
      multiply_on_one_thread(left, right.from(0, begin), depth, all.part(0, begin, rows, end - begin));
    });
  } else {
    parallel_for(rows, round_up(divide_up(rows, tasks), 2), [&](Index begin, Index end) {
      multiply_on_one_thread(left.from(begin, 0), right, depth, all.part(begin, 0, end - begin, columns));
    });
  }
}

}  // namespace

// A public template's lambdas may not capture this file's own types, which GCC checks in a unity build.
template <class T>
void matrix_product(Factor<T> a, Factor<T> b, T* out, Index rows, Index depth, Index columns, const T* bias) {
  multiply_on_threads(a, b, out, rows, depth, columns, bias);
}

template <class T>
void matrix_product_here(Factor<T> a, Factor<T> b, T* out, Index rows, Index depth, Index columns,
                         bool adds) {
  multiply_on_one_thread<T>({a, rows, depth}, {b, depth, columns}, depth,
                            {out, columns, rows, columns, adds ? out : nullptr, columns});
}

template <class T>
void transpose(const T* from, T* to, Index rows, Index columns) {
  constexpr Index lanes = lanes_of<T>;
  parallel_evenly(columns, rows_per_task(rows), [=](Index begin, Index end) {
    for (Index j = begin; j < end; j += lanes) {
      const Index whole_rows = j + lanes <= end ? rows / lanes * lanes : 0;
      for (Index i = 0; i < whole_rows; i += lanes)
        copy_transposed(from + i * columns + j, columns, to + j * rows + i, rows);
      for (Index k = j; k < std::min(j + lanes, end); ++k) {
        for (Index i = whole_rows; i < rows; ++i) to[k * rows + i] = from[i * columns + k];
      }
    }
  });
}

template void transpose(const float*, float*, Index, Index);
template void transpose(const double*, double*, Index, Index);
template void matrix_product_here(Factor<float>, Factor<float>, float*, Index, Index, Index, bool);
template void matrix_product_here(Factor<double>, Factor<double>, double*, Index, Index, Index, bool);
template void matrix_product(Factor<float>, Factor<float>, float*, Index, Index, Index, const float*);
template void matrix_product(Factor<double>, Factor<double>, double*, Index, Index, Index, const double*);

}  // namespace horo::kernels
