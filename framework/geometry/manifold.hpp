#pragma once

#include <string>

#include <horo/framework/geometry/health.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Ways to write down a point of hyperbolic space. Hyperboloid coordinates have d + 1 entries, time first.
enum class Coordinates : std::uint8_t { ball, hyperboloid, klein };

/// Whether the curvature is a constant or a parameter.
enum class Curvature : std::uint8_t { fixed, learned };

/// A space of constant curvature -c: flat space, the Poincaré ball or the hyperboloid.
///
/// Points and tangent vectors are rows of d numbers in every geometry, and leading axes broadcast. The origin
/// is the zero row, and -x is the point opposite x. The hyperboloid stores the spatial entries alone, because
/// the time entry follows from them; so its points cannot drift off it. Every op is differentiable, by c too.
/// Results that are points carry their manifold, and an op refuses points of another space.
///
/// The laws, which manifold_laws.hpp checks:
///   - distance is a metric, and add(a, ·) is an isometry that takes the origin to a;
///   - exp(x, log(x, y)) = y, and log(x, y) has length distance(x, y);
///   - transport keeps inner products, and takes log(x, y) to -log(y, x);
///   - geodesic(x, y, t) lies at t times their distance from x.
class Manifold : public std::enable_shared_from_this<Manifold> {
 public:
  virtual ~Manifold() = default;

  /// "euclidean", "poincare" or "lorentz".
  virtual std::string_view name() const = 0;
  /// For messages: "the Poincaré ball with c = 1".
  virtual std::string description() const = 0;

  /// c as a float64 scalar; it is tracked if it is learned, and 0 in flat space.
  const Tensor& curvature() const { return curvature_; }
  double c() const { return curvature_.item(); }
  bool is_flat() const { return c() == 0; }
  Health& health() const { return *health_; }
  /// The same geometry with another curvature. What happens there counts in this one's health.
  ManifoldPtr with_c(double c, Curvature curvature = Curvature::fixed) const;

  /// The exponential and logarithmic maps at the origin, in orthonormal coordinates: from_tangent(v) lies at
  /// distance |v| in every geometry. Layers use these, so that the ball and the hyperboloid give the same
  /// network.
  virtual Tensor from_tangent(const Tensor& v) const = 0;
  virtual Tensor to_tangent(const Tensor& x) const = 0;
  /// The same maps as papers write them. On the ball, exp0(v) lies at distance 2|v|.
  virtual Tensor exp0(const Tensor& v) const = 0;
  virtual Tensor log0(const Tensor& x) const = 0;

  /// Where the geodesic from x with velocity v ends, and the velocity that takes x to y.
  virtual Tensor exp(const Tensor& x, const Tensor& v) const = 0;
  virtual Tensor log(const Tensor& x, const Tensor& y) const = 0;
  /// Parallel transport of v from x to y.
  virtual Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const = 0;
  /// The point a share t of the way from x to y. `t` is one number, or one for each row.
  virtual Tensor geodesic(const Tensor& x, const Tensor& y, const Tensor& t) const = 0;

  /// Its gradient at x = y is zero.
  virtual Tensor distance(const Tensor& x, const Tensor& y) const = 0;
  virtual Tensor squared_distance(const Tensor& x, const Tensor& y) const = 0;
  /// Every row of x[n, d] against every row of y[m, d], as [n, m].
  virtual Tensor pairwise_distance(const Tensor& x, const Tensor& y) const = 0;
  virtual Tensor pairwise_squared_distance(const Tensor& x, const Tensor& y) const = 0;
  /// The distance from the origin.
  Tensor radius(const Tensor& x) const;

  /// Möbius addition, x ⊕ y.
  virtual Tensor add(const Tensor& x, const Tensor& y) const = 0;
  /// to_tangent(from_tangent(v) ⊕ y) in one op. It stores no point, so the rim of a precision does not bind
  /// it.
  virtual Tensor add_to_tangent(const Tensor& v, const Tensor& y) const = 0;
  /// r ⊗ x. `r` is one number, or one for each row.
  virtual Tensor scalar_mul(const Tensor& r, const Tensor& x) const = 0;
  /// M ⊗ x, for a matrix [out, d].
  Tensor matvec(const Tensor& matrix, const Tensor& x) const;
  /// The rotation gyr[a, b], applied to a point or a vector at the origin.
  virtual Tensor gyration(const Tensor& a, const Tensor& b, const Tensor& v) const = 0;

  /// The midpoint of points[n, d] under weights [n], or one for each row of weights [m, n]. Weights are not
  /// negative, and need not sum to 1.
  Tensor midpoint(const Tensor& points, const Tensor& weights) const;

  /// The signed distance of each row of x[n, d] from k hyperplanes, as [n, k]. Hyperplane j passes through
  /// offsets[j]; its normal is normals[j], given at the origin.
  Tensor hyperplane_distance(const Tensor& x, const Tensor& offsets, const Tensor& normals) const;
  /// That distance times the length of the normal: the logits of logistic regression.
  virtual Tensor hyperplane_logits(const Tensor& x, const Tensor& offsets, const Tensor& normals) const = 0;

  /// Between tangent vectors at x and their coordinates in the orthonormal frame that is carried there from
  /// the origin. In the frame, lengths and angles are Euclidean.
  virtual Tensor to_frame(const Tensor& x, const Tensor& v) const = 0;
  virtual Tensor from_frame(const Tensor& x, const Tensor& u) const = 0;
  /// The inner product of two tangent vectors at x.
  Tensor inner(const Tensor& x, const Tensor& u, const Tensor& v) const;
  /// The Riemannian gradient for the tape's gradient at x: in the frame, and as a tangent vector.
  Tensor frame_gradient(const Tensor& x, const Tensor& grad) const;
  Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const;

  /// Points in other coordinates, and back. Flat space has none of these, and refuses.
  virtual Tensor to(Coordinates coordinates, const Tensor& x) const = 0;
  virtual Tensor from(Coordinates coordinates, const Tensor& values) const = 0;
  /// The spatial entries on the hyperboloid, which may be any vector, and back. In flat space they are x.
  virtual Tensor to_spatial(const Tensor& x) const = 0;
  virtual Tensor from_spatial(const Tensor& s) const = 0;
  /// Points as files hold them, and back: the hyperboloid adds its time entry, first.
  virtual Tensor ambient(const Tensor& x) const = 0;
  virtual Tensor from_ambient(const Tensor& values) const = 0;

 protected:
  explicit Manifold(double c) : curvature_(Tensor::scalar(c)) {}

  virtual Tensor weighted_midpoint(const Tensor& points, const Tensor& shares) const = 0;

  /// These return their argument, after checking what it is marked as.
  const Tensor& points(std::string_view op, const Tensor& x) const;
  static const Tensor& vectors(std::string_view op, const Tensor& v);
  static void require_hyperplanes(const Tensor& offsets, const Tensor& normals);
  Tensor marked(const Tensor& x) const { return x.on(shared_from_this()); }

 private:
  Tensor curvature_;
  mutable std::shared_ptr<Health> health_ = std::make_shared<Health>();
};

/// Whether points of one are points of the other.
bool same_space(const Manifold& a, const Manifold& b);

/// The three geometries. c is above 0, and the curvature is -c.
ManifoldPtr euclidean();
ManifoldPtr poincare(double c = 1, Curvature curvature = Curvature::fixed);
ManifoldPtr lorentz(double c = 1, Curvature curvature = Curvature::fixed);
/// By its name. Flat space has no use for the other two arguments.
ManifoldPtr make_manifold(std::string_view name, double c = 1, Curvature curvature = Curvature::fixed);

}  // namespace horo
