#pragma once

#include <horo/framework/core/index.hpp>

// Transcendental functions and sums over arrays, with SIMD, on the calling thread. `out` may be `in`.
namespace horo::kernels {

template <class T>
void exp(const T* in, T* out, Index count);
template <class T>
void log(const T* in, T* out, Index count);
template <class T>
void log1p(const T* in, T* out, Index count);
template <class T>
void tanh(const T* in, T* out, Index count);
template <class T>
void elu(const T* in, T* out, Index count);
/// The standard normal distribution function, with a small relative error in its lower tail too.
template <class T>
void normal_cdf(const T* in, T* out, Index count);

template <class T>
T sum(const T* in, Index count);
template <class T>
T dot(const T* a, const T* b, Index count);

}  // namespace horo::kernels
