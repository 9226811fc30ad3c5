#pragma once

#include <cmath>

#include <horo/framework/autodiff/dual.hpp>
#include <horo/framework/device/compile.hpp>
#include <horo/framework/ops/row_arguments.hpp>
#include <horo/framework/tensor/exact_mix.hpp>

// The row engine on a device. One team takes a row through the whole op: its inner products, the formula, and
// the combination. The later passes over the row find it in the cache.
namespace horo::kernels {

/// Calls body(k) with k = 0 ... Count - 1 as compile-time constants, so that arrays stay in registers.
template <class Body, int... K>
HORO_HOST_DEVICE void unrolled(const Body& body, std::integer_sequence<int, K...> /*indices*/) {
  (body(std::integral_constant<int, K>()), ...);
}
template <int Count, class Body>
HORO_HOST_DEVICE void unrolled(const Body& body) {
  unrolled(body, std::make_integer_sequence<int, Count>());
}

/// One row of a call, with the inputs of its formula.
template <class Formula, class T, class Team>
class FusedRow {
  static constexpr int dots = Formula::layout.dots.size;
  static constexpr int inputs = Formula::layout.inputs();
  static constexpr int terms = Formula::layout.terms.size;
  static constexpr int outputs = Formula::layout.outputs();
  static constexpr RowFormula::Mix mix_kind = mix_kind_of<Formula, Lanes>();
  static constexpr int vectors = Formula::layout.vectors(mix_kind != RowFormula::Mix::none);
  static constexpr int w = static_cast<int>(Row::w);
  template <int K>
  static constexpr int left = static_cast<int>(Formula::layout.dots[K].left);
  template <int K>
  static constexpr int right = static_cast<int>(Formula::layout.dots[K].right);
  template <int K>
  static constexpr int term = static_cast<int>(Formula::layout.terms[K]);

  /// One element of x, y, z and w, or of their gradients.
  using Elements = std::array<T, 4>;
  using Inputs = std::array<double, inputs>;

 public:
  HORO_HOST_DEVICE FusedRow(const RowArguments& call, Index row, const Team& team)
      : call_(call), formula_(*static_cast<const Formula*>(call.formula)), team_(team), row_(row) {
    unrolled<vectors>([&](auto i) {
      const RowArguments::Argument& vector = call.arguments[i];
      vectors_[i] = static_cast<const T*>(vector.values) + vector.rows.offsets_of(row)[0] * call.stride;
    });
    unrolled<inputs - dots>([&](auto i) {
      const RowArguments::Argument& scalar = call.arguments[RowArguments::first_scalar + i];
      const Index at = scalar.rows.offsets_of(row)[0];
      in_[dots + i] = scalar.is_float32 ? static_cast<const float*>(scalar.values)[at]
                                        : static_cast<const double*>(scalar.values)[at];
    });
    take_dots<false>();
    if constexpr (mix_kind != RowFormula::Mix::none) {
      const auto mix = formula_.mix(plain_row(0));
      mix_ = {static_cast<T>(Lanes(mix[0])[0]), static_cast<T>(Lanes(mix[1])[0])};
      take_dots<true>();
    }
  }

  HORO_HOST_DEVICE void forward() const {
    const auto results = formula_(plain_row(team_.lane == 0 ? 1 : 0));
    std::array<T, outputs> scales{};
    unrolled<outputs>([&](auto k) { scales[k] = static_cast<T>(Lanes(results[k])[0]); });
    const Index width = terms > 0 ? call_.width : 1;
    T* out = static_cast<T*>(call_.result) + row_ * (terms > 0 ? call_.stride : 1);
    team_.for_each(width, [&](Index j) {
      T total = scales[0];
      if constexpr (terms > 0) {
        const Elements elements = elements_at(j);
        total = 0;
        unrolled<terms>([&](auto k) { total += scales[k] * elements[term<decltype(k)::value>]; });
      }
      out[j] = total;
    });
  }

  HORO_HOST_DEVICE void backward() {
    grad_ = static_cast<const T*>(call_.result_grad) + row_ * (terms > 0 ? call_.stride : 1);
    std::array<T, outputs> out_grad{};
    if constexpr (terms > 0) {
      out_grad = team_.template sums<T, outputs>(call_.width, [&](Index j, auto& totals) {
        const Elements elements = elements_at(j);
        unrolled<terms>([&](auto k) { totals[k] += grad_[j] * elements[term<decltype(k)::value>]; });
      });
    } else {
      out_grad[0] = *grad_;
    }
    const auto results = formula_(dual_row());
    unrolled<outputs>([&](auto k) { out_[k] = static_cast<T>(results[k].value[0]); });
    backpropagate(results, out_grad);
    if constexpr (mix_kind == RowFormula::Mix::varying) {
      const auto mix_grad = team_.template sums<T, 2>(call_.width, [&](Index j, auto& totals) {
        const Elements elements = elements_at(j);
        const T of_w = grads_at(j, elements)[w];
        totals[0] += of_w * elements[0];
        totals[1] += of_w * elements[1];
      });
      backpropagate(formula_.mix(dual_row()), mix_grad);
    }
    write_grads();
  }

 private:
  HORO_HOST_DEVICE Elements elements_at(Index j) const {
    Elements elements{};
    unrolled<vectors>([&](auto i) { elements[i] = vectors_[i][j]; });
    if constexpr (mix_kind == RowFormula::Mix::varying) {
      elements[w] = exact_mix(mix_[0], elements[0], mix_[1], elements[1]);
    } else if constexpr (mix_kind == RowFormula::Mix::constant) {
      elements[w] = mix_[0] * elements[0] + mix_[1] * elements[1];
    }
    return elements;
  }

  // The products with w read as zero until it is mixed.
  template <bool WithMix>
  HORO_HOST_DEVICE void take_dots() {
    if constexpr (dots > 0) {
      const auto totals = team_.template sums<T, dots>(call_.width, [&](Index j, auto& sums) {
        const Elements elements = elements_at(j);
        unrolled<dots>([&](auto k) {
          constexpr int a = left<decltype(k)::value>;
          constexpr int b = right<decltype(k)::value>;
          if ((a == w || b == w) == WithMix) sums[k] += elements[a] * elements[b];
        });
      });
      unrolled<dots>([&](auto k) {
        in_[k] += totals[k];
        if (call_.overflows != nullptr && std::isinf(totals[k])) call_.overflows->add(totals[k]);
      });
    }
  }

  HORO_HOST_DEVICE RowValues<Lanes, inputs> plain_row(int fresh_rows) const {
    RowValues<Lanes, inputs> row{{}, fresh_rows};
    unrolled<inputs>([&](auto i) { row.values[i] = in_[i]; });
    return row;
  }

  HORO_HOST_DEVICE RowValues<Dual<inputs>, inputs> dual_row() const {
    RowValues<Dual<inputs>, inputs> row{{}, 0};
    unrolled<inputs>([&](auto i) { row.values[i] = Dual<inputs>::variable(in_[i], i); });
    return row;
  }

  template <class Results, std::size_t Count>
  HORO_HOST_DEVICE void backpropagate(const Results& results, const std::array<T, Count>& out_grad) {
    unrolled<inputs>([&](auto i) {
      unrolled<Count>([&](auto k) {
        if (results[k].has_derivative(i)) in_grad_[i] += out_grad[k] * results[k].derivative(i)[0];
      });
    });
    unrolled<dots>([&](auto k) { dot_grads_[k] = static_cast<T>(in_grad_[k]); });
  }

  // A vector's gradient comes from its term in the result, from its inner products, and from the mix.
  HORO_HOST_DEVICE Elements grads_at(Index j, const Elements& elements) const {
    Elements grads{};
    unrolled<terms>([&](auto k) { grads[term<decltype(k)::value>] += out_[k] * grad_[j]; });
    unrolled<dots>([&](auto k) {
      constexpr int a = left<decltype(k)::value>;
      constexpr int b = right<decltype(k)::value>;
      grads[a] += dot_grads_[k] * elements[b];
      grads[b] += dot_grads_[k] * elements[a];
    });
    if constexpr (mix_kind != RowFormula::Mix::none) {
      grads[0] += mix_[0] * grads[w];
      grads[1] += mix_[1] * grads[w];
    }
    return grads;
  }

  HORO_HOST_DEVICE void write_grads() const {
    team_.for_each(vectors > 0 ? call_.width : 0, [&](Index j) {
      const Elements grads = grads_at(j, elements_at(j));
      unrolled<vectors>([&](auto i) {
        if (T* out = static_cast<T*>(call_.arguments[i].grad)) out[row_ * call_.stride + j] = grads[i];
      });
    });
    team_.once([&] {
      unrolled<inputs - dots>([&](auto i) {
        const RowArguments::Argument& scalar = call_.arguments[RowArguments::first_scalar + i];
        if (scalar.grad == nullptr) return;
        if (scalar.is_float32) {
          static_cast<float*>(scalar.grad)[row_] = static_cast<float>(in_grad_[dots + i]);
        } else {
          static_cast<double*>(scalar.grad)[row_] = in_grad_[dots + i];
        }
      });
    });
  }

  const RowArguments& call_;
  const Formula& formula_;
  const Team& team_;
  Index row_;
  std::array<const T*, 3> vectors_{};
  std::array<T, 2> mix_{};
  Inputs in_{};
  // For the backward pass.
  const T* grad_ = nullptr;
  std::array<T, outputs> out_{};
  Inputs in_grad_{};
  std::array<T, inputs> dot_grads_{};
};

template <class Formula, class T, bool IsBackward>
template <class Team>
HORO_HOST_DEVICE void RowKernel<Formula, T, IsBackward>::operator()(Index row, const Team& team) const {
  FusedRow<Formula, T, Team> fused(call, row, team);
  if constexpr (IsBackward) {
    fused.backward();
  } else {
    fused.forward();
  }
}

}  // namespace horo::kernels

namespace horo {

/// A static object of this type compiles the kernels of these formulas. `row_op` in a source that is compiled
/// for the device makes its own.
template <class... Formulas>
using CompileRowFormulas = kernels::Compile<
    kernels::RowKernel<Formulas, float, false>..., kernels::RowKernel<Formulas, float, true>...,
    kernels::RowKernel<Formulas, double, false>..., kernels::RowKernel<Formulas, double, true>...>;

}  // namespace horo
