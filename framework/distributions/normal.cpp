#include <cmath>
#include <numbers>

#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/normal.hpp>
#include <horo/framework/distributions/scalar_ops.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/in_place.hpp>

namespace horo {
namespace {

// [..., d] as [..., 1, d].
Tensor as_one_row(const Tensor& x) { return reshape(x, x.shape().with(-1, 1).appended(x.width())); }

// The sum over k ≥ 1 of exp(-u·k²π²), by Poisson's formula where that is quicker.
double theta_tail(double u) {
  constexpr double pi = std::numbers::pi;
  double sum = 0;
  for (int k = 1; k <= 5; ++k) sum += std::exp(-k * k * (u > 1 / pi ? u * pi * pi : 1 / u));
  return u > 1 / pi ? sum : (0.5 + sum) / std::sqrt(pi * u) - 0.5;
}

// The mean of ln(sinh r / r), for r² a sum of squared normals of these variances. sinh r / r is the product
// of 1 + r²/(kπ)², and so the mean is the integral over ln u of theta_tail(u)·(1 - the mean of exp(-u·r²)).
Tensor mean_log_sinh_ratio(const Tensor& variances) {
  constexpr double step = 0.25;
  constexpr int nodes = 260;
  std::vector<double> abscissae;
  std::vector<double> weights;
  for (int i = 0; i < nodes; ++i) {
    abscissae.push_back(std::exp(2 - step * i));
    weights.push_back(step * theta_tail(abscissae.back()));
  }
  const Tensor log_transform =
      -0.5 * sum(log1p(2 * Tensor({nodes, 1}, abscissae) * as_one_row(variances)), -1);
  return -dot(expm1(log_transform), Tensor({nodes}, weights));
}

// On a sphere, the vectors that are whole turns longer or shorter than `offsets` lead to the same points.
// This is ln of the sum of their densities over that of `offsets`, whose squared length in deviations is
// `squares`. Three turns each way leave out less than 1e-8 for deviations up to the sphere's diameter, in up
// to 10 dimensions.
Tensor log_wrapping(const Manifold& space, const Tensor& offsets, const Tensor& squares) {
  constexpr Index most_turns = 3;
  constexpr double least_length = 1e-12;
  const Tensor turn =
      2 * std::numbers::pi / sqrt(clamp(-space.c_of_any_sign(), limits::smallest_curvature, INFINITY));
  const Tensor length = as_column(norm(cast(offsets, DType::float64))) + least_length;
  const Tensor turns = cast(Tensor::arange(2 * most_turns + 1), DType::float64) - most_turns -
                       floor((length / turn).detach() + 0.5);
  const Tensor stretch = square(1 + turn * turns / length);
  // At the centre itself the other vectors have no direction. This leaves them out.
  const Tensor spread = as_column(cast(squares, DType::float64)) + 1e6 * least_length * least_length;
  const auto across = static_cast<double>(offsets.width() - 1);
  return cast(logsumexp(0.5 * (across * log(stretch + least_length) - spread * (stretch - 1)), -1),
              offsets.dtype());
}

}  // namespace

Normal::Normal(Tensor centre, Tensor deviation)
    : Distribution("a normal", std::move(centre),
                   deviation.rank() == 0 ? Shape{} : deviation.shape().without(-1)),
      deviation_(deviation.rank() == 0 ? as_column(deviation) : std::move(deviation)) {
  deviation_ = cast(deviation_, this->centre().dtype());
  if (deviation_.width() != 1 && deviation_.width() != dim()) {
    throw InputError("a normal: received deviations of shape {}, expected [..., 1] or [..., {}]",
                     to_string(deviation_.shape()), dim());
  }
  if (kernels::defer_check(deviation_, 0, INFINITY)) return;
  for (const double value : deviation_.to_vector()) {
    if (!std::isfinite(value))
      throw NumericalError("a normal: received the deviation {}, expected a finite one", value);
    if (value <= 0) throw InputError("a normal: received the deviation {}, expected one above 0", value);
  }
}

Tensor Normal::along_each_axis() const {
  return broadcast_to(deviation_, deviation_.shape().with(-1, dim()));
}

Tensor Normal::isotropic_deviation(std::string_view op) const {
  for (const ManifoldPtr& space : manifold().factor_spaces()) {
    if (space->has(Ability::stereographic_coordinates) && space->c_of_any_sign().item() < 0)
      throw InputError(
          "{}: received a normal on {}, around which its draws wrap; expected flat or hyperbolic space", op,
          space->description());
  }
  if (deviation_.width() == 1) return cast(sum(deviation_, -1), DType::float64);
  throw InputError("{}: received a normal with a deviation for each axis, expected one for all, as [..., 1]",
                   op);
}

Tensor Normal::axes() const { return axes_.defined() ? axes_ : Tensor::identity(dim(), centre().dtype()); }

Tensor Normal::along_axes(const Tensor& offsets) const {
  return axes_.defined() ? dot(as_one_row(offsets), axes_) : offsets;
}

// shift ⊕ R(a ⊕ y) = (shift ⊕ Ra) ⊕ gyr[shift, Ra]Ry.
Normal Normal::pushed_by(const Isometry& isometry) const {
  Normal pushed(isometry(centre()), deviation_);
  if (deviation_.width() > 1) {
    pushed.axes_ = manifold().gyration(isometry.shift(), as_one_row(linear(centre(), isometry.rotation())),
                                       linear(axes(), isometry.rotation()));
  }
  return pushed;
}

Tensor Normal::log_density_at(const Tensor& offsets) const {
  const Tensor standard = along_axes(offsets) / deviation_;
  const double constant = 0.5 * static_cast<double>(dim()) * std::log(2 * std::numbers::pi);
  Tensor result = -0.5 * dot(standard, standard) - (sum(log(along_each_axis()), -1) + constant) -
                  log_expansion(manifold(), offsets);
  for (const Manifold::Factor& factor : manifold().factors(dim())) {
    if (!factor.space->has(Ability::stereographic_coordinates)) continue;
    const Tensor own = factor.vectors_of(standard);
    result = result + log_wrapping(*factor.space, factor.vectors_of(offsets), dot(own, own));
  }
  return result;
}

Tensor Normal::sample_offsets(const Shape& shape, Random& random) const {
  const Tensor along =
      scalar_ops::standard_normal(shape.appended(dim()), random, centre().dtype()) * deviation_;
  return axes_.defined() ? sum(as_column(along) * axes_, -2) : along;
}

Tensor Normal::entropy() const {
  const Tensor deviations = cast(along_each_axis(), DType::float64);
  const auto d = static_cast<double>(dim());
  Tensor result = sum(log(deviations), -1) + 0.5 * d * (1 + std::log(2 * std::numbers::pi));
  if (!manifold().is_flat()) {
    manifold().require(Ability::hyperbolic_coordinates, "the entropy of a wrapped normal");
    result = result + (d - 1) * mean_log_sinh_ratio(manifold().curvature() * square(deviations));
  }
  return broadcast_to(cast(result, centre().dtype()), batch_shape());
}

std::optional<Tensor> Normal::exact_kl(const Distribution& other) const {
  const auto* normal = dynamic_cast<const Normal*>(&other);
  if (normal == nullptr || !manifold().is_flat()) return std::nullopt;
  const Tensor apart = normal->along_axes(manifold().log(normal->centre(), centre()));
  // Our variance along each of the other's axes.
  Tensor variances = square(along_each_axis());
  if (axes_.defined() || normal->axes_.defined()) {
    const Tensor ours = reshape(axes(), as_one_row(sum(axes(), -1)).shape().appended(dim()));
    variances = dot(square(dot(as_one_row(normal->axes()), ours)), as_one_row(variances));
  }
  return sum(0.5 * ((variances + square(apart)) / square(normal->deviation_) - 1) +
                 log(normal->deviation_ / deviation_),
             -1);
}

Tensor Normal::radial_cdf(const Tensor& radius) const {
  const Tensor length = relu(cast(radius, DType::float64)) / isotropic_deviation("radial_cdf");
  return cast(scalar_ops::chi_cdf(length, dim()), centre().dtype());
}

Tensor Normal::radial_quantile(const Tensor& probability) const {
  return cast(scalar_ops::chi_quantile(probability, dim()) * isotropic_deviation("radial_quantile"),
              centre().dtype());
}

}  // namespace horo
