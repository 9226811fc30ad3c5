#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/layer_scope.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/in_place.hpp>

namespace horo {

namespace {

std::vector<Ability> abilities_at(double c) {
  using enum Ability;
  std::vector<Ability> all{constant_curvature, gyro_operations, hyperplanes};
  if (c >= 0)
    all.insert(all.end(), {lorentz_coordinates, distributions, fused_kernels,
                           c == 0 ? vector_space : hyperbolic_coordinates});
  return all;
}

const char* words_for(Ability ability) {
  constexpr std::array words{
      "a constant curvature",      "plain vectors for points", "gyro-operations", "hyperplanes",
      "hyperbolic coordinates",    "Lorentz coordinates",      "distributions",   "fused kernels",
      "stereographic coordinates", "a signed curvature"};
  return words.at(static_cast<std::size_t>(ability));
}

}  // namespace

Manifold::Manifold(const std::vector<Ability>& abilities, double c) : curvature_(Tensor::scalar(c)) {
  for (const Ability ability : abilities) abilities_ |= 1U << static_cast<unsigned>(ability);
}

Manifold::Manifold(double c) : Manifold(c, abilities_at(c)) {}

Manifold::Manifold(double c, const std::vector<Ability>& abilities) : Manifold(abilities, c) {
  has_symmetric_frame_ = true;
}

Manifold::Manifold(const std::vector<ManifoldPtr>& factors, std::in_place_t /*tag*/)
    : Manifold({Ability::gyro_operations, Ability::hyperplanes, Ability::distributions}) {
  has_symmetric_frame_ = true;
  factor_spaces_ = factors;
  for (const ManifoldPtr& factor : factors) {
    abilities_ &= factor->abilities_;
    has_symmetric_frame_ = has_symmetric_frame_ && factor->has_symmetric_frame_;
    factor->health_ = health_;
  }
}

Tensor Manifold::Factor::vectors_of(const Tensor& rows) const {
  return (dim == rows.width() ? rows : slice(rows, -1, first, first + dim)).on(nullptr);
}

std::vector<ManifoldPtr> Manifold::factor_spaces() const {
  return is_product() ? factor_spaces_ : std::vector{shared_from_this()};
}

std::vector<Manifold::Factor> Manifold::factors(Index dim) const { return {{shared_from_this(), 0, dim}}; }

bool Manifold::has_learned_factor() const {
  return std::ranges::any_of(factor_spaces_, &Manifold::learns_curvature);
}

void Manifold::refuse_in_layer_unless_hyperbolic() const {
  if (!LayerScope::is_open() ||
      (!(has(Ability::signed_curvature) && learns_curvature()) && curvature_.item() > 0))
    return;
  throw MissingAbility(
      "received {}, expected a curvature -c below 0, which a layer that reads c() or curvature() may assume; "
      "one that "
      "holds for either sign reads c_of_any_sign()",
      description());
}

void Manifold::refuse(Ability ability, std::string_view user) const {
  if (has(ability))
    throw Error("{}: the geometry '{}' declares {}, expected it to define this op", user, name(),
                words_for(ability));
  throw MissingAbility("{}: received the geometry '{}', expected one with {}{}", user, name(),
                       words_for(ability),
                       ability == Ability::vector_space ? "" : ", such as poincare or lorentz");
}

double Manifold::max_radius(DType dtype) const {
  if (!has(Ability::hyperbolic_coordinates)) return std::numeric_limits<double>::infinity();
  return limits::scaled_radius(limits::smallest_gap(dtype)) / std::sqrt(c());
}

std::shared_ptr<StoredPoints> Manifold::store(const Tensor& points) const {
  if (!learns_curvature()) return nullptr;
  std::erase_if(stored_points_, std::mem_fn(&std::weak_ptr<StoredPoints>::expired));
  auto stored = std::make_shared<StoredPoints>(StoredPoints{points});
  stored_points_.push_back(stored);
  for (const ManifoldPtr& factor : factor_spaces_) {
    std::erase_if(factor->stored_points_, std::mem_fn(&std::weak_ptr<StoredPoints>::expired));
    factor->stored_points_.push_back(stored);
  }
  return stored;
}

std::vector<std::shared_ptr<StoredPoints>> Manifold::stored_points() const {
  std::vector<std::shared_ptr<StoredPoints>> alive;
  for (const auto& stored : stored_points_) {
    if (auto points = stored.lock()) alive.push_back(std::move(points));
  }
  return alive;
}

ManifoldPtr Manifold::with_c(double c, Curvature curvature) const {
  require(Ability::constant_curvature, "with_c");
  ManifoldPtr other = make_with_c(c, curvature);
  other->health_ = health_;
  return other;
}

ManifoldPtr Manifold::make_with_c(double c, Curvature curvature) const {
  return make_manifold(name(), c, curvature);
}

Tensor Manifold::radius(const Tensor& x) const { return norm(to_tangent(x)); }

Tensor Manifold::matvec(const Tensor& matrix, const Tensor& x) const {
  return from_tangent(linear(to_tangent(x), matrix));
}

Tensor Manifold::midpoint(const Tensor& points, const Tensor& weights) const {
  const bool is_batch = points.rank() > 2;
  if (points.rank() < 2 || weights.rank() < 1 || weights.width() != points.shape()[-2] ||
      (is_batch && (weights.rank() != points.rank() ||
                    weights.shape().without(-1).without(-1) != points.shape().without(-1).without(-1)))) {
    throw InputError(
        "midpoint: received points {} and weights {}, expected [n, d] and [..., n], or [..., n, d] and [..., "
        "m, n]",
        to_string(points.shape()), to_string(weights.shape()));
  }
  // In float64 throughout, because the sums may run over a whole batch.
  const Tensor wide_weights = cast(weights, DType::float64);
  const Tensor totals = sum(wide_weights, -1, Axis::keep);
  const bool is_checked_later =
      kernels::defer_check(wide_weights, -std::numeric_limits<double>::min(), INFINITY) &&
      kernels::defer_check(totals, 0, INFINITY);
  if (!is_checked_later &&
      (std::ranges::any_of(wide_weights.values<const double>(), [](double weight) { return weight < 0; }) ||
       std::ranges::count(totals.values<const double>(), 0.0) > 0)) {
    throw InputError("midpoint: received weights that are negative or all zero, expected a positive sum");
  }
  this->points("midpoint", points);
  return is_batch ? weighted_midpoints(points, wide_weights / totals)
                  : weighted_midpoint(points, wide_weights / totals);
}

Tensor Manifold::hyperplane_distance(const Tensor& x, const Tensor& offsets, const Tensor& normals) const {
  return hyperplane_logits(x, offsets, normals) / norm(normals);
}

Tensor Manifold::inner(const Tensor& x, const Tensor& u, const Tensor& v) const {
  return dot(to_frame(x, u), to_frame(x, v));
}

Tensor Manifold::frame_exp(const Tensor& x, const Tensor& u) const {
  return has(Ability::gyro_operations) ? add(x, from_tangent(u)) : marked(project(exp(x, from_frame(x, u))));
}

Tensor Manifold::frame_log(const Tensor& x, const Tensor& y) const {
  return has(Ability::gyro_operations) ? to_tangent(add(-x, y)) : to_frame(x, log(x, y));
}

Tensor Manifold::frame_transport(const Tensor& x, const Tensor& y, const Tensor& u) const {
  return has(Ability::gyro_operations) ? gyration(y, -x, u) : to_frame(y, transport(x, y, from_frame(x, u)));
}

// The transpose of from_frame takes gradients into the frame.
Tensor Manifold::frame_gradient(const Tensor& x, const Tensor& grad) const {
  return has_symmetric_frame_ ? from_frame(x, grad) : to_frame(x, riemannian_gradient(x, grad));
}

Tensor Manifold::riemannian_gradient(const Tensor& x, const Tensor& grad) const {
  if (!has_symmetric_frame_)
    throw Error("the geometry '{}' does not define riemannian_gradient, expected every base op", name());
  return from_frame(x, frame_gradient(x, grad));
}

Tensor Manifold::gyration(const Tensor& /*a*/, const Tensor& /*b*/, const Tensor& /*v*/) const {
  refuse(Ability::gyro_operations, "gyration");
}

Tensor Manifold::hyperplane_logits(const Tensor& /*x*/, const Tensor& /*offsets*/,
                                   const Tensor& /*normals*/) const {
  refuse(Ability::hyperplanes, "hyperplane_logits");
}

Tensor Manifold::to(Coordinates /*coordinates*/, const Tensor& /*x*/) const {
  refuse(Ability::hyperbolic_coordinates, "conversion");
}

Tensor Manifold::from(Coordinates /*coordinates*/, const Tensor& /*values*/) const {
  refuse(Ability::hyperbolic_coordinates, "conversion");
}

Tensor Manifold::to_spatial(const Tensor& /*x*/) const { refuse(Ability::lorentz_coordinates, "to_spatial"); }
Tensor Manifold::from_spatial(const Tensor& /*s*/) const {
  refuse(Ability::lorentz_coordinates, "from_spatial");
}
Tensor Manifold::log_expansion(const Tensor& /*v*/) const { refuse(Ability::distributions, "log_expansion"); }

const Tensor& Manifold::points(std::string_view op, const Tensor& x) const {
  if (x.manifold() && !same_space(*x.manifold(), *this)) {
    throw InputError(
        "{}: received points of {}, expected points of {}; to_tangent, then from_tangent, maps one to the "
        "other",
        op, x.manifold()->description(), description());
  }
  return x;
}

const Tensor& Manifold::vectors(std::string_view op, const Tensor& v) {
  if (v.manifold()) {
    throw InputError(
        "{}: received points of {}, expected plain vectors; to_tangent (the log_map layer) gives them", op,
        v.manifold()->description());
  }
  return v;
}

void Manifold::require_hyperplanes(const Tensor& offsets, const Tensor& normals) {
  require_alike("hyperplane offsets and normals", offsets, vectors("hyperplane normals", normals));
}

bool same_space(const Manifold& a, const Manifold& b) {
  if (&a == &b) return true;
  if (a.name() != b.name()) return false;
  return a.has(Ability::constant_curvature) ? a.c_of_any_sign().item() == b.c_of_any_sign().item()
                                            : a.description() == b.description();
}

const Manifold& manifold_of(std::string_view what, const Tensor& points) {
  if (points.manifold()) return *points.manifold();
  throw InputError(
      "{}: received plain vectors, expected points; a manifold's from_tangent or from_ambient makes them",
      what);
}

}  // namespace horo
