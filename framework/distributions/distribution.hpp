#pragma once

#include <memory>
#include <optional>

#include <horo/framework/core/random.hpp>
#include <horo/framework/geometry/isometry.hpp>

namespace horo {

/// A batch of probability distributions on a manifold, one for each row of `centre()`. Arguments broadcast
/// against the batch. Everything, draws included, is differentiable in the parameters and in a learned c.
///
/// Densities are with respect to the Riemannian volume, so they are invariant under isometries. A point's
/// *offset* is its log map at the origin once the centre is moved there; its length is the distance.
class Distribution {
 public:
  virtual ~Distribution() = default;

  const Tensor& centre() const { return centre_; }
  const Manifold& manifold() const { return *centre_.manifold(); }
  Index dim() const { return centre_.width(); }
  const Shape& batch_shape() const { return batch_shape_; }

  virtual Tensor log_density(const Tensor& x) const;
  /// The same with respect to the Lebesgue measure of ball coordinates, or of the hyperboloid's spatial ones,
  /// so that distributions in different geometries can be compared. Flat space has only its own coordinates.
  Tensor log_density_in(Coordinates coordinates, const Tensor& x) const;
  /// `log_density_in` minus `log_density`.
  virtual Tensor log_volume_in(Coordinates coordinates, const Tensor& x) const;

  /// One draw from each distribution, as [batch..., d], or `count` of them, as [count, batch..., d].
  Tensor sample(Random& random) const { return point_at(sample_offsets(batch_shape_, random)); }
  Tensor sample(Index count, Random& random) const { return point_at(sample_offsets(count, random)); }

  virtual Tensor entropy() const = 0;
  /// KL(this ‖ other), where it has a closed form.
  virtual std::optional<Tensor> exact_kl(const Distribution& other) const = 0;

  /// The probability that a draw lies within `radius` of the centre, and the inverse of that function.
  virtual Tensor radial_cdf(const Tensor& radius) const = 0;
  virtual Tensor radial_quantile(const Tensor& probability) const = 0;

  /// Offsets are never clamped at the boundary, so flows and importance weights work with them.
  virtual Tensor point_at(const Tensor& offsets) const;
  virtual Tensor log_density_at(const Tensor& offsets) const = 0;
  /// As [shape..., d], for a shape that the batch broadcasts to; or as [count, batch..., d].
  virtual Tensor sample_offsets(const Shape& shape, Random& random) const = 0;
  Tensor sample_offsets(Index count, Random& random) const;

 protected:
  /// `parameter_shape` is the batch shape of the other parameters.
  Distribution(std::string_view name, Tensor centre, const Shape& parameter_shape);

 private:
  Tensor centre_;
  Shape batch_shape_;
};

/// KL(p ‖ q) in closed form, for two Möbius, two Bergman or two flat normal distributions. Throws otherwise.
Tensor kl_divergence(const Distribution& p, const Distribution& q);

/// ln of the Jacobian determinant of from_tangent at each of `vectors`; 0 in flat space.
Tensor log_expansion(const Manifold& manifold, const Tensor& vectors);

}  // namespace horo
