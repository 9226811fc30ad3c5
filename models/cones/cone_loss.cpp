
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/ops/row_op.hpp>
#include <horo/models/cones/cone_loss.hpp>

namespace horo {

namespace {

Tensor all_but_last(const Tensor& rows) { return slice(rows, -1, 0, rows.width() - 1); }
Tensor last_of(const Tensor& rows) { return slice(rows, -1, rows.width() - 1, rows.width()); }

}  // namespace

Tensor to_cone_coordinates(const Cone& cone, const Tensor& points) {
  const Tensor exact = cast(points, DType::float64);
  if (cone.kind == Cone::Kind::order) return exact.on(nullptr);
  const Manifold& manifold = manifold_of("a cone", points);
  if (cone.is_shadow()) return manifold.to(Coordinates::half_space, exact);
  return manifold.to(Coordinates::ball, exact) * sqrt(manifold.curvature());
}

Tensor from_cone_coordinates(const Cone& cone, const Manifold& manifold, const Tensor& coordinates) {
  if (cone.kind == Cone::Kind::order) return manifold.from_tangent(coordinates);
  if (cone.is_shadow()) return manifold.from(Coordinates::half_space, coordinates);
  return manifold.from(Coordinates::ball, coordinates / sqrt(manifold.curvature()));
}

Tensor cone_energy(const Cone& cone, const Tensor& children, const Tensor& parents) {
  const Tensor offsets = children - parents;
  if (cone.kind == Cone::Kind::order) return norm(relu(-offsets)) - relu(min(offsets, -1));
  const auto energy = [&](const Tensor& across, const Tensor& of_parent, const Tensor& of_child) {
    return row_op("cone_energy", cones::Energy{cone}, {},
                  {dot(across, across), squeeze(of_parent, -1), squeeze(of_child, -1)});
  };
  if (cone.is_shadow()) return energy(all_but_last(offsets), last_of(parents), last_of(children));
  const Tensor norms = norm(parents, Axis::keep);
  const Tensor axes = parents / where(norms > 0.0, norms, 1.0);
  const Tensor along = dot(axes, offsets, Axis::keep);
  return energy(offsets - along * axes, norms, along);
}

Tensor ConeLoss::of_energies(const Tensor& energies) const {
  const Tensor of_true = slice(energies, 1, 0, 1);
  const Tensor of_false = slice(energies, 1, 1, energies.width());
  if (!is_published) return sum(relu(margin + of_true)) + sum(relu(margin - of_false));
  if (cone.is_shadow())
    return sum(logsumexp(concatenate({-relu(of_true), relu(margin - of_false)}, 1))) + sum(relu(of_true));
  const auto violation = [&](const Tensor& energy) {
    return cone.kind == Cone::Kind::order ? square(relu(energy)) : relu(energy);
  };
  return sum(violation(of_true)) + sum(relu(margin - violation(of_false)));
}

Tensor ConeLoss::operator()(const Tensor& points, const Examples& examples, Index begin, Index end) const {
  const std::vector<Index> used(examples.nodes.begin() + begin * examples.width(),
                                examples.nodes.begin() + end * examples.width());
  const Tensor pairs = reshape(to_cone_coordinates(cone, gather_rows(points, used)),
                               {end - begin, examples.width() / 2, 2, points.width()});
  return of_energies(cone_energy(cone, take(pairs, 0, 2), take(pairs, 1, 2)));
}

}  // namespace horo
