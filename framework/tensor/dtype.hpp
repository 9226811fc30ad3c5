#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace horo {

/// A tensor's element type, chosen at run time. Only the floating types have gradients.
enum class DType : std::uint8_t { float32, float64, int64, boolean };

constexpr bool is_floating(DType dtype) { return dtype == DType::float32 || dtype == DType::float64; }
constexpr std::string_view name_of(DType dtype) {
  return std::array{"float32", "float64", "int64", "boolean"}[static_cast<std::size_t>(dtype)];
}
constexpr std::size_t size_of(DType dtype) {
  return std::array<std::size_t, 4>{4, 8, 8, 1}[static_cast<std::size_t>(dtype)];
}

template <class T>
  requires std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, std::int64_t> ||
               std::is_same_v<T, bool>
inline constexpr DType dtype_of = std::is_same_v<T, float>    ? DType::float32
                                  : std::is_same_v<T, double> ? DType::float64
                                  : std::is_same_v<T, bool>   ? DType::boolean
                                                              : DType::int64;

/// Throws, naming `op`, that it expected a floating type.
[[noreturn]] void refuse_dtype(std::string_view op, DType dtype);

/// Calls a generic lambda, `[&]<class T>() {...}`, with T = float or double. It refuses the other types.
template <class Body>
decltype(auto) dispatch(DType dtype, const Body& body, std::string_view op = __builtin_FUNCTION()) {
  if (dtype == DType::float32) return body.template operator()<float>();
  if (dtype != DType::float64) refuse_dtype(op, dtype);
  return body.template operator()<double>();
}

/// The same, with T = std::int64_t too.
template <class Body>
decltype(auto) dispatch_numbers(DType dtype, const Body& body, std::string_view op = __builtin_FUNCTION()) {
  if (dtype == DType::int64) return body.template operator()<std::int64_t>();
  return dispatch(dtype, body, op);
}

/// The same, with T = bool too.
template <class Body>
decltype(auto) dispatch_all(DType dtype, const Body& body) {
  if (dtype == DType::boolean) return body.template operator()<bool>();
  return dispatch_numbers(dtype, body);
}

}  // namespace horo
