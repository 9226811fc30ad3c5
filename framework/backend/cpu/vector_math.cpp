#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/backend/cpu/simd_math.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>

namespace horo::kernels {

template <class T>
void exp(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count,
                           [=](const auto& part) { part.store(out, VectorMath<T>::exp(part.load(in))); });
}

template <class T>
void log(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count,
                           [=](const auto& part) { part.store(out, VectorMath<T>::log(part.load(in))); });
}

template <class T>
void log1p(const T* in, T* out, Index count) {
  for_each_whole_vector<T>(count,
                           [=](const auto& part) { part.store(out, VectorMath<T>::log1p(part.load(in))); });
}

template <class T>
T sum(const T* in, Index count) {
  // Adding 0 hides the address from Eigen, so the order of summation does not depend on alignment.
  return (as_array(in, count) + T{0}).sum();
}

template <class T>
T dot(const T* a, const T* b, Index count) {
  return (as_array(a, count) * as_array(b, count)).sum();
}

template void exp(const float*, float*, Index);
template void exp(const double*, double*, Index);
template void log(const float*, float*, Index);
template void log(const double*, double*, Index);
template void log1p(const float*, float*, Index);
template void log1p(const double*, double*, Index);
template float sum(const float*, Index);
template double sum(const double*, Index);
template float dot(const float*, const float*, Index);
template double dot(const double*, const double*, Index);

}  // namespace horo::kernels
