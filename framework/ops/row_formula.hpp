#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <typeinfo>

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
  /// How many of x, y and z it takes. A mix takes the first two.
  constexpr int vectors(bool mixes) const {
    int count = mixes ? 2 : 0;
    const auto note = [&](Row row) {
      count = row == Row::w ? count : std::max(count, static_cast<int>(row) + 1);
    };
    for (int k = 0; k < dots.size; ++k) {
      note(dots[k].left);
      note(dots[k].right);
    }
    for (int k = 0; k < terms.size; ++k) note(terms[k]);
    return count;
  }
};

/// What a formula receives: the inputs that its layout lists, for several rows at once.
template <class Number, int Count>
struct RowValues {
  std::array<Number, Count> values;
  /// How many lanes hold real rows, not padding. It is 0 in the backward pass, so nothing is counted twice.
  int fresh_rows;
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

  /// The bytes of the formula, and the types under which a back end may have its kernels.
  struct Kernels {
    struct Passes {
      const std::type_info* forward;
      const std::type_info* backward;
    };
    std::span<const std::byte> formula;
    Passes float32, float64;
  };
  virtual std::optional<Kernels> device_kernels() const { return std::nullopt; }

  RowLayout layout;
  Mix mix;
};

template <class Formula, class Number>
constexpr RowFormula::Mix mix_kind_of() {
  using Plain = RowValues<Number, Formula::layout.inputs()>;
  if constexpr (!requires(Formula f, Plain row) { f.mix(row); }) {
    return RowFormula::Mix::none;
  } else {
    using Weight = typename decltype(std::declval<Formula>().mix(Plain{}))::value_type;
    return std::is_same_v<Weight, double> ? RowFormula::Mix::constant : RowFormula::Mix::varying;
  }
}

Tensor apply_row_formula(std::string_view op, std::shared_ptr<const RowFormula> formula,
                         std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars);

}  // namespace horo
