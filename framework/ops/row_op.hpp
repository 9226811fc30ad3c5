#pragma once

#include <horo/framework/autodiff/nested_dual.hpp>
#include <horo/framework/ops/row_arguments.hpp>
#ifdef HORO_DEVICE_LAUNCH
#include <horo/framework/ops/row_kernels.hpp>
#endif

namespace horo::inline HORO_SIMD_NAMESPACE {

template <class Formula>
class CompiledRowFormula final : public RowFormula {
  static constexpr int inputs = Formula::layout.inputs();
  static_assert(inputs <= RowLayout::max_inputs);
  using Plain = RowValues<Lanes, inputs>;

  static constexpr Mix mix_kind() { return mix_kind_of<Formula, Lanes>(); }

 public:
  explicit CompiledRowFormula(const Formula& formula)
      : RowFormula(Formula::layout, mix_kind()), formula_(formula) {}

  void evaluate(Stage stage, const Column* in, Column* out, int rows) const override {
    if (stage == Stage::result) {
      run(formula_, in, out, rows);
    } else if constexpr (mix_kind() != Mix::none) {
      run([this](const auto& row) { return formula_.mix(row); }, in, out, rows);
    }
  }

  void differentiate(Stage stage, const Column* in, Column* out, const Column* out_grad, Column* in_grad,
                     int rows) const override {
    if (stage == Stage::result) {
      backward(formula_, in, out, out_grad, in_grad, rows);
    } else if constexpr (mix_kind() == Mix::varying) {
      backward([this](const auto& row) { return formula_.mix(row); }, in, out, out_grad, in_grad, rows);
    }
  }

  void differentiate_twice(Stage stage, const Column* in, const Column* direction, const Column* out_grad,
                           Column* out_change, Column* in_grad_change, int rows) const override {
    if (stage == Stage::result) {
      second_backward(formula_, in, direction, out_grad, out_change, in_grad_change, rows);
    } else if constexpr (mix_kind() == Mix::varying) {
      second_backward([this](const auto& row) { return formula_.mix(row); }, in, direction, out_grad,
                      out_change, in_grad_change, rows);
    }
  }

  std::optional<Kernels> device_kernels() const override {
    using kernels::RowKernel;
    if constexpr (std::is_trivially_copyable_v<Formula>) {
#ifdef HORO_DEVICE_LAUNCH
      static const CompileRowFormulas<Formula> compiled;
#endif
      return Kernels{std::as_bytes(std::span(&formula_, 1)),
                     {&typeid(RowKernel<Formula, float, false>), &typeid(RowKernel<Formula, float, true>)},
                     {&typeid(RowKernel<Formula, double, false>), &typeid(RowKernel<Formula, double, true>)}};
    } else {
      return std::nullopt;
    }
  }

 private:
  template <class Function>
  [[gnu::flatten]] static void run(const Function& function, const Column* in, Column* out, int rows) {
    for (int r = 0; r < rows; r += Lanes::count) {
      Plain row;
      row.fresh_rows = std::min(Lanes::count, rows - r);
      for (int i = 0; i < inputs; ++i) row.values[i] = Lanes::load(&in[i][r]);
      const auto results = function(row);
      for (unsigned k = 0; k < results.size(); ++k) Lanes(results[k]).store(&out[k][r]);
    }
  }

  template <class Function>
  [[gnu::flatten]] static void backward(const Function& function, const Column* in, Column* out,
                                        const Column* out_grad, Column* in_grad, int rows) {
    for (int r = 0; r < rows; r += Lanes::count) {
      RowValues<Dual<inputs>, inputs> row;
      row.fresh_rows = 0;
#pragma GCC unroll 10
      for (int i = 0; i < inputs; ++i) row.values[i] = Dual<inputs>::variable(Lanes::load(&in[i][r]), i);
      const auto results = function(row);
      for (unsigned k = 0; k < results.size(); ++k) results[k].value.store(&out[k][r]);
#pragma GCC unroll 10
      for (int i = 0; i < inputs; ++i) {
        Lanes total = Lanes::load(&in_grad[i][r]);
        for (unsigned k = 0; k < results.size(); ++k) {
          if (results[k].has_derivative(i))
            total = total + Lanes::load(&out_grad[k][r]) * results[k].derivative(i);
        }
        total.store(&in_grad[i][r]);
      }
    }
  }

  // One pass for each input, which is slower than carrying all of them, but compiles much sooner.
  template <class Function>
  [[gnu::cold]] static void second_backward(const Function& function, const Column* in,
                                            const Column* direction, const Column* out_grad,
                                            Column* out_change, Column* in_grad_change, int rows) {
    for (int r = 0; r < rows; r += Lanes::count) {
      for (int input = 0; input < inputs; ++input) {
        RowValues<NestedDual, inputs> row;
        row.fresh_rows = 0;
        for (int i = 0; i < inputs; ++i)
          row.values[i] = {Lanes::load(&in[i][r]), i == input ? 1.0 : 0.0, Lanes::load(&direction[i][r]),
                           0.0};
        const auto results = function(row);
        Lanes total = 0.0;
        for (unsigned k = 0; k < results.size(); ++k) {
          results[k].by_v.store(&out_change[k][r]);
          total = total + Lanes::load(&out_grad[k][r]) * results[k].by_uv;
        }
        total.store(&in_grad_change[input][r]);
      }
    }
  }

  Formula formula_;
};

/// A fused, vectorised, threaded and differentiable op on rows, from one scalar formula. This one gives
/// x / √(1 + k|x|²):
///
///     struct Squash {
///       static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .scalars = 1, .terms = {Row::x}};
///       HORO_HOST_DEVICE auto operator()(const auto& row) const {
///         const auto& [xx, k] = row.values;
///         return std::array{1 / sqrt(1 + k * xx)};
///       }
///     };
///     Tensor y = row_op("squash", Squash{}, {x}, {k});
///
/// A formula that names Row::w also has `mix(row)`, which gives a and b in w = a·x + b·y and may read the
/// inputs that do not involve w. Formulas run in double, whatever the tensors hold. In a source that nvcc
/// compiles, the op also gets GPU kernels.
///
/// `vectors` are [..., d] and `scalars` are [...]; the leading sizes broadcast. The result has the type of
/// the first tensor given.
template <class Formula>
Tensor row_op(std::string_view op, const Formula& formula, std::initializer_list<Tensor> vectors,
              std::initializer_list<Tensor> scalars = {}) {
  return apply_row_formula(op, std::make_shared<CompiledRowFormula<Formula>>(formula), vectors, scalars);
}

}  // namespace horo::inline HORO_SIMD_NAMESPACE
