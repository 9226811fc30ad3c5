#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace horo {

/// A tensor's element type, chosen at run time.
enum class DType : std::uint8_t { float32, float64 };

constexpr std::string_view name_of(DType dtype) { return dtype == DType::float32 ? "float32" : "float64"; }
constexpr std::size_t size_of(DType dtype) { return dtype == DType::float32 ? 4 : 8; }

template <class T>
  requires std::is_same_v<T, float> || std::is_same_v<T, double>
inline constexpr DType dtype_of = std::is_same_v<T, float> ? DType::float32 : DType::float64;

/// Calls a generic lambda, `[&]<class T>() {...}`, with T = float or double.
template <class Body>
decltype(auto) dispatch(DType dtype, const Body& body) {
  if (dtype == DType::float32) return body.template operator()<float>();
  return body.template operator()<double>();
}

}  // namespace horo
