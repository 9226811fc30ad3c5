#pragma once

// As names.hpp, for the names that depend on the vector width. backend/cpu/simd.hpp includes this last.
#ifndef HORO_NO_RELEASED_NAMES

namespace horo::kernels::inline HORO_SIMD_NAMESPACE {

template <class T, bool IsWhole>
using VectorPlace = VectorSlot<T, IsWhole>;

}  // namespace horo::kernels::inline HORO_SIMD_NAMESPACE

#endif
