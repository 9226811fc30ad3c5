#include <algorithm>
#include <cmath>

#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/backend/cpu/symmetric_eigen.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

struct Spectrum {
  Tensor values;
  Tensor vectors;
};

Spectrum spectrum_of(const Tensor& symmetric) {
  const Index size = symmetric.rows();
  Spectrum spectrum{Tensor::empty({size}, DType::float64), Tensor::empty({size, size}, DType::float64)};
  kernels::symmetric_eigen(cast(symmetric, DType::float64).data<double>(), size,
                           spectrum.values.data<double>(), spectrum.vectors.data<double>());
  return spectrum;
}

// Orthonormal rows that span the same space. Directions that are lost in rounding become zero.
Tensor orthonormal(const Tensor& rows) {
  const Tensor exact = cast(rows, DType::float64);
  const auto [values, vectors] = spectrum_of(linear(exact, exact));
  const double noise = 1e-14 * values.at(0);
  for (double& value : values.values<double>()) value = value > noise ? 1 / std::sqrt(value) : 0;
  return cast(matmul(vectors * as_column(values), exact), rows.dtype());
}

}  // namespace

PrincipalAxes principal_axes(const Tensor& rows, Index count) {
  constexpr int refinements = 4;
  const Tensor plain = rows.detach().on(nullptr);
  const Index width = plain.width();
  const Index tracked = std::min(width, std::max<Index>(64, count + 16));
  Random random(0, "principal axes");
  Tensor basis = orthonormal(Tensor::normal({tracked, width}, 1, random, plain.dtype()));
  for (int i = 0; i < refinements && tracked < width; ++i)
    basis = orthonormal(matmul(orthonormal(linear(basis, plain)), plain));

  const Tensor along = linear(basis, plain);
  const auto [values, vectors] = spectrum_of(linear(along, along));
  const double total = sum(dot(plain, plain)).item();
  return {matmul(cast(slice(vectors, 0, 0, count), plain.dtype()), basis),
          total > 0 ? sum(slice(values, 0, 0, count)).item() / total : 1};
}

}  // namespace horo
