#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <horo/framework/geometry/ability.hpp>
#include <horo/framework/geometry/health.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Coordinate systems of hyperbolic space. Hyperboloid coordinates have d + 1 entries, time first. In the
/// upper half-space the height comes last, and the origin is at height 1.
enum class Coordinates : std::uint8_t { ball, hyperboloid, klein, half_space };

/// Whether the curvature is a constant or a parameter.
enum class Curvature : std::uint8_t { fixed, learned };

/// Points that outlive a training step, and so must follow a learned curvature even if they are not trained.
struct StoredPoints {
  Tensor value;
  /// Expired unless an optimizer trains them.
  std::weak_ptr<const void> optimizer = {};
};

/// A Riemannian manifold. A geometry defines the base ops below, differentiably. Every other op either has a
/// generic version that is built on those, or belongs to an `Ability` and is refused without it.
///
/// In every geometry, points and tangent vectors are rows of d numbers, leading axes broadcast, and the
/// origin is the zero row. So the hyperboloid stores its spatial entries alone, a sphere uses a chart about
/// its pole, and a product joins the rows of its factors. Results that are points carry their manifold, and
/// an op refuses points of another space.
///
/// The axioms, which `broken_axioms` checks:
///   - distance is a metric;
///   - exp(x, log(x, y)) = y, and log(x, y) has length distance(x, y);
///   - transport keeps inner products, and takes log(x, y) to -log(y, x);
///   - the Riemannian gradient of distance(x, y)² at x is -2·log(x, y);
///   - from_tangent(v) lies at distance |v| from the origin, for a short v.
class Manifold : public std::enable_shared_from_this<Manifold> {
 public:
  virtual ~Manifold() = default;

  // The base ops.

  /// Its name in the registry, such as "poincare".
  virtual std::string_view name() const = 0;
  /// For messages: "the Poincaré ball with c = 1". It must show every option that changes the space.
  virtual std::string description() const = 0;
  /// The exp map, which follows the geodesic from x with velocity v, and its inverse, the log map.
  virtual Tensor exp(const Tensor& x, const Tensor& v) const = 0;
  virtual Tensor log(const Tensor& x, const Tensor& y) const = 0;
  /// Its gradient at x = y is zero.
  virtual Tensor distance(const Tensor& x, const Tensor& y) const = 0;
  /// Parallel transport of v from x to y.
  virtual Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const = 0;
  /// The tape's gradient at x as a tangent vector. Only a geometry made by Manifold(c) need not define it.
  virtual Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const;
  /// Brings rows that rounding or a step has taken out of the space back into it. The default suits a
  /// geometry in which every row is a point.
  virtual Tensor project(const Tensor& x) const;

  // Abilities and limits.

  bool has(Ability ability) const { return (abilities_ >> static_cast<unsigned>(ability) & 1U) != 0; }
  /// Throws unless it has the ability. The message names `user`, this geometry and the ability.
  void require(Ability ability, std::string_view user) const {
    if (!has(ability)) refuse(ability, user);
  }
  bool is_flat() const { return has(Ability::vector_space); }
  Health& health() const { return *health_; }
  /// The greatest distance from the origin at which a point can be stored; infinite if there is none.
  virtual double max_radius(DType dtype) const;

  // Factors. A geometry that is no product is its own single factor.

  /// A factor, with the columns that it takes of a row.
  struct Factor {
    ManifoldPtr space;
    Index first;
    Index dim;

    /// Its columns of some vectors, and of some points.
    Tensor vectors_of(const Tensor& rows) const;
    Tensor points_of(const Tensor& rows) const { return vectors_of(rows).on(space); }
  };
  bool is_product() const { return !factor_spaces_.empty(); }
  std::vector<ManifoldPtr> factor_spaces() const;
  /// For rows of `dim` numbers.
  virtual std::vector<Factor> factors(Index dim) const;

  // Ops with a generic version. A geometry overrides them for speed or accuracy.

  /// The exponential and logarithmic maps at the origin, in orthonormal coordinates: from_tangent(v) lies at
  /// distance |v|. Layers use these, so that the ball and the hyperboloid give the same network. The generic
  /// versions assume that the metric at the origin is the identity.
  virtual Tensor from_tangent(const Tensor& v) const;
  virtual Tensor to_tangent(const Tensor& x) const;
  /// The same maps as papers write them. On the ball, exp0(v) lies at distance 2|v|.
  virtual Tensor exp0(const Tensor& v) const;
  virtual Tensor log0(const Tensor& x) const;
  /// The point a fraction t of the way from x to y. `t` is one number, or one for each row.
  virtual Tensor geodesic(const Tensor& x, const Tensor& y, const Tensor& t) const;
  virtual Tensor squared_distance(const Tensor& x, const Tensor& y) const;
  /// Every row of x[n, d] against every row of y[m, d], as [n, m].
  virtual Tensor pairwise_distance(const Tensor& x, const Tensor& y) const;
  virtual Tensor pairwise_squared_distance(const Tensor& x, const Tensor& y) const;
  /// `pairwise_distance` for each of a batch: x[..., n, d] and y[..., m, d] give [..., n, m].
  virtual Tensor batched_distance(const Tensor& x, const Tensor& y) const;
  /// x ⊕ y: the step from the origin to y, transported to x and taken there.
  /// In hyperbolic space this is Möbius addition.
  virtual Tensor add(const Tensor& x, const Tensor& y) const;
  /// to_tangent(from_tangent(v) ⊕ y). In hyperbolic space it is one op, and is never clamped at the boundary.
  virtual Tensor add_to_tangent(const Tensor& v, const Tensor& y) const;
  /// r ⊗ x. `r` is one number, or one for each row.
  virtual Tensor scalar_mul(const Tensor& r, const Tensor& x) const;
  /// Converts tangent vectors at x to coordinates in the frame at x, and back. The frame is the orthonormal
  /// basis at the origin, transported to x. In it, lengths and angles are Euclidean.
  virtual Tensor to_frame(const Tensor& x, const Tensor& v) const;
  virtual Tensor from_frame(const Tensor& x, const Tensor& u) const;
  /// Points as files hold them, and back. The hyperboloid adds its time entry, first.
  virtual Tensor ambient(const Tensor& x) const;
  virtual Tensor from_ambient(const Tensor& values) const;
  /// A tangent vector at x in those coordinates, and back. A geometry that overrides `ambient` with other
  /// coordinates than its own overrides these too.
  virtual Tensor ambient_vector(const Tensor& /*x*/, const Tensor& v) const { return v; }
  virtual Tensor from_ambient_vector(const Tensor& /*x*/, const Tensor& values) const { return values; }

  // Ops that follow from those.

  /// The distance from the origin.
  Tensor radius(const Tensor& x) const;
  /// M ⊗ x, for a matrix [out, d].
  Tensor matvec(const Tensor& matrix, const Tensor& x) const;
  /// The midpoint of points[n, d] under weights [n], or one for each row of weights [m, n]. Weights are not
  /// negative, and need not sum to 1. A batch is points[..., n, d] and weights [..., m, n].
  Tensor midpoint(const Tensor& points, const Tensor& weights) const;
  /// The same for the Fréchet mean, which has the least weighted sum of squared distances.
  Tensor frechet_mean(const Tensor& points, const Tensor& weights) const;
  /// The inner product of two tangent vectors at x.
  Tensor inner(const Tensor& x, const Tensor& u, const Tensor& v) const;
  /// exp, log, transport and the Riemannian gradient, with each vector in the frame at its point.
  Tensor frame_exp(const Tensor& x, const Tensor& u) const;
  Tensor frame_log(const Tensor& x, const Tensor& y) const;
  Tensor frame_transport(const Tensor& x, const Tensor& y, const Tensor& u) const;
  Tensor frame_gradient(const Tensor& x, const Tensor& grad) const;

  // Ops that need an ability.

  /// c as a float64 scalar. It is tracked if it is learned, 0 in flat space, and -k on a sphere. Layers that
  /// read it may assume c > 0, so inside a layer it is refused on the sphere and wherever else that may fail.
  const Tensor& curvature() const {
    if (has(Ability::stereographic_coordinates)) refuse_in_layer_unless_hyperbolic();
    return c_of_any_sign();
  }
  double c() const { return curvature().item(); }
  /// The same, for code that holds for either sign.
  const Tensor& c_of_any_sign() const {
    require(Ability::constant_curvature, "the curvature c");
    return curvature_;
  }
  /// Whether its own curvature is learned, or that of a factor.
  bool learns_curvature() const { return curvature_.tracked() || (is_product() && has_learned_factor()); }
  /// If c is learned, has optimizers rescale these points with it for as long as the result is kept. A layer
  /// does this for its own.
  std::shared_ptr<StoredPoints> store(const Tensor& points) const;
  std::vector<std::shared_ptr<StoredPoints>> stored_points() const;
  /// The same geometry with another curvature. The two share one `health`.
  ManifoldPtr with_c(double c, Curvature curvature = Curvature::fixed) const;
  /// The rotation gyr[a, b], applied to a point or a vector at the origin.
  virtual Tensor gyration(const Tensor& a, const Tensor& b, const Tensor& v) const;
  /// The signed distance of each row of x[n, d] from k hyperplanes, as [n, k]. Hyperplane j passes through
  /// offsets[j]; its normal is normals[j], given at the origin.
  Tensor hyperplane_distance(const Tensor& x, const Tensor& offsets, const Tensor& normals) const;
  /// That distance times the length of the normal: the logits of logistic regression.
  virtual Tensor hyperplane_logits(const Tensor& x, const Tensor& offsets, const Tensor& normals) const;
  /// Points in other hyperbolic coordinates, and back.
  virtual Tensor to(Coordinates coordinates, const Tensor& x) const;
  virtual Tensor from(Coordinates coordinates, const Tensor& values) const;
  /// The spatial entries on the hyperboloid, which may be any vector, and back. In flat space they are x.
  virtual Tensor to_spatial(const Tensor& x) const;
  virtual Tensor from_spatial(const Tensor& s) const;
  /// ln of the Jacobian determinant of from_tangent, for each row of v. Call `horo::log_expansion`, which
  /// also has the formula for geometries with `fused_kernels`.
  virtual Tensor log_expansion(const Tensor& v) const;

 protected:
  /// A geometry with the base ops alone.
  Manifold() = default;
  /// A geometry with these abilities. `c` is used with `constant_curvature`.
  explicit Manifold(const std::vector<Ability>& abilities, double c = 0);
  /// Flat space at c = 0 or hyperbolic space above, with every ability that such a space has. Its
  /// from_frame must be a symmetric matrix, as it is on the ball and the hyperboloid.
  explicit Manifold(double c);
  /// Such a geometry with other abilities.
  Manifold(double c, const std::vector<Ability>& abilities);
  /// A product, with the abilities that all of its factors have and that carry over. They share its `health`.
  explicit Manifold(const std::vector<ManifoldPtr>& factors, std::in_place_t /*tag*/);

  /// For weights that sum to 1, in float64. The generic version iterates to the Fréchet mean.
  virtual Tensor weighted_midpoint(const Tensor& points, const Tensor& weights) const;
  /// The same for a batch. The generic version takes its members one by one.
  virtual Tensor weighted_midpoints(const Tensor& points, const Tensor& weights) const;
  /// What `with_c` calls. The default serves the built-in geometries.
  virtual ManifoldPtr make_with_c(double c, Curvature curvature) const;

  /// These return their argument, after checking its manifold mark.
  const Tensor& points(std::string_view op, const Tensor& x) const;
  static const Tensor& vectors(std::string_view op, const Tensor& v);
  static void require_hyperplanes(const Tensor& offsets, const Tensor& normals);
  /// Marks a result as points of this manifold.
  Tensor marked(const Tensor& x) const { return x.on(shared_from_this()); }

 private:
  [[noreturn]] void refuse(Ability ability, std::string_view user) const;
  void refuse_in_layer_unless_hyperbolic() const;
  bool has_learned_factor() const;
  /// The generic midpoint, for one set of points or a batch.
  Tensor karcher_mean(const Tensor& points, const Tensor& weights) const;
  /// The origin, as one row with the width and type of `like`.
  Tensor origin_for(const Tensor& like) const;

  unsigned abilities_ = 0;
  bool has_symmetric_frame_ = false;
  Tensor curvature_ = Tensor::scalar(0);
  std::vector<ManifoldPtr> factor_spaces_;
  mutable std::vector<std::weak_ptr<StoredPoints>> stored_points_;
  mutable std::shared_ptr<Health> health_ = std::make_shared<Health>();
};

/// Whether points of one are points of the other.
bool same_space(const Manifold& a, const Manifold& b);
/// The manifold that `points` are marked with. Throws, naming `what`, if they are plain vectors.
const Manifold& manifold_of(std::string_view what, const Tensor& points);

/// The built-in geometries. c is above 0, and the curvature is -c.
ManifoldPtr euclidean();
ManifoldPtr poincare(double c = 1, Curvature curvature = Curvature::fixed);
ManifoldPtr lorentz(double c = 1, Curvature curvature = Curvature::fixed);
/// One of those by its name. geometries.hpp has the others.
/// Flat space ignores the other two arguments.
ManifoldPtr make_manifold(std::string_view name, double c = 1, Curvature curvature = Curvature::fixed);

}  // namespace horo
