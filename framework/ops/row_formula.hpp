#pragma once

#include <array>
#include <memory>

#include <horo/framework/tensor/tensor.hpp>

// The interface that the row engine calls. row_op.hpp builds it from a scalar formula.
namespace horo {

/// The vectors that a row formula can name: its arguments x, y and z, and w, a linear mix of x and y.
enum class Row : std::uint8_t { x, y, z, w };

/// An inner product that a formula reads.
struct RowDot {
  Row left;
  Row right;
};

/// A list that can be a compile-time constant.
template <class Item, int Capacity>
struct ShortList {
  constexpr ShortList() = default;
  constexpr ShortList(std::initializer_list<Item> given) {
    for (const Item& item : given) items.at(size++) = item;
  }
  constexpr const Item& operator[](int i) const { return items[i]; }

  std::array<Item, Capacity> items{};
  int size = 0;
};

/// What a formula reads and gives for each row.
/// In a class template, give `dots` and `terms` even when empty: GCC 16 crashes if one is left out.
struct RowLayout {
  static constexpr int max_inputs = 10;
  static constexpr int max_outputs = 4;

  /// It reads these inner products, and then `scalars` numbers such as the curvature.
  ShortList<RowDot, max_inputs> dots{};
  int scalars = 0;
  /// It gives a coefficient for each of these, and the result is their sum. With none, it gives one number.
  ShortList<Row, max_outputs> terms{};

  constexpr int inputs() const { return dots.size + scalars; }
  constexpr int outputs() const { return terms.size > 0 ? terms.size : 1; }
};

/// Runs a formula on a block of rows. Each array has one column for each input or output.
class RowFormula {
 public:
  static constexpr int block_rows = 64;
  /// Columns are filled up to a multiple of this, the widest SIMD vector of doubles.
  static constexpr int padding = 8;
  using Column = std::array<double, block_rows>;

  enum class Mix : std::uint8_t { none, constant, varying };
  enum class Stage : std::uint8_t { mix, result };

  RowFormula(const RowLayout& row_layout, Mix mix_kind) : layout(row_layout), mix(mix_kind) {}
  virtual ~RowFormula() = default;

  virtual void evaluate(Stage stage, const Column* in, Column* out, int rows) const = 0;
  /// Evaluates, then backpropagates `out_grad` and adds the result to `in_grad`.
  virtual void differentiate(Stage stage, const Column* in, Column* out, const Column* out_grad,
                             Column* in_grad, int rows) const = 0;
  /// The derivatives, as the inputs move along `direction`, of the outputs and of what `differentiate` adds
  /// to `in_grad`. The default refuses.
  virtual void differentiate_twice(Stage stage, const Column* in, const Column* direction,
                                   const Column* out_grad, Column* out_change, Column* in_grad_change,
                                   int rows) const;

  RowLayout layout;
  Mix mix;
};

Tensor apply_row_formula(std::string_view op, std::shared_ptr<const RowFormula> formula,
                         std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars);

}  // namespace horo
