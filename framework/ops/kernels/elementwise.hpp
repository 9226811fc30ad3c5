#pragma once

#include <cmath>
#include <utility>

#include <horo/framework/core/random.hpp>
#include <horo/framework/device/atomics.hpp>
#include <horo/framework/tensor/strides.hpp>

// Kernels whose items are the elements of their result.
namespace horo::kernels {

template <class Function, class T, std::size_t Inputs>
struct MapElements {
  Function function;
  T* out;
  std::array<const T*, Inputs> in;

  HORO_HOST_DEVICE void operator()(Index i) const { out[i] = at(i, std::make_index_sequence<Inputs>()); }

  template <std::size_t... Input>
  HORO_HOST_DEVICE T at(Index i, std::index_sequence<Input...> /*inputs*/) const {
    return static_cast<T>(function(in[Input][i]...));
  }
};

template <class Function, class T>
struct MapBroadcast {
  std::invoke_result_t<Function, T, T>* out;
  const T* a;
  const T* b;
  StridedLayout<2> layout;

  HORO_HOST_DEVICE void operator()(Index i) const {
    const auto offsets = layout.offsets_of(i);
    out[i] = Function{}(a[offsets[0]], b[offsets[1]]);
  }
};

template <class T>
struct Where {
  T* out;
  const bool* condition;
  const T* a;
  const T* b;
  StridedLayout<3> layout;

  HORO_HOST_DEVICE void operator()(Index i) const {
    const auto offsets = layout.offsets_of(i);
    out[i] = condition[offsets[0]] ? a[offsets[1]] : b[offsets[2]];
  }
};

template <class From, class To>
struct Cast {
  static constexpr bool may_overflow = std::is_same_v<To, Index> && std::is_floating_point_v<From>;
  To* out;
  const From* in;
  /// Only if it may overflow.
  Refusal* refusal;

  HORO_HOST_DEVICE void operator()(Index i) const {
    From value = in[i];
    if constexpr (may_overflow) {
      if (!(std::fabs(value) < From{0x1p63})) {
        refusal->add(value);
        value = 0;
      }
    }
    out[i] = static_cast<To>(value);
  }
};

/// An element is kept if its draw reaches the threshold.
template <class T>
struct DropoutMask {
  T* out;
  T kept;
  std::uint64_t seed, first_draw, threshold;

  HORO_HOST_DEVICE void operator()(Index i) const {
    out[i] = Random::bits_at(seed, first_draw + i) >= threshold ? kept : 0;
  }
};

}  // namespace horo::kernels
