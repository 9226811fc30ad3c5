#pragma once

// Internal: the only file that includes Eigen, which is slow to parse.
#define EIGEN_DONT_PARALLELIZE  // TBB does the splitting
#define EIGEN_FAST_MATH 0       // no approximate square roots
// Lets the packed blocks of a product live on the stack, in place of an allocation at every call.
#define EIGEN_STACK_ALLOCATION_LIMIT (1 << 20)

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
// GCC 12 warns falsely about the AVX-512 intrinsics that Eigen 3.4 uses.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <unsupported/Eigen/SpecialFunctions>
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

#include <horo/framework/core/index.hpp>

namespace horo::kernels {

template <class T>
auto as_array(T* data, Index count) {
  using Array = Eigen::Array<std::remove_const_t<T>, Eigen::Dynamic, 1>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Array, Array>>(data, count);
}

}  // namespace horo::kernels
