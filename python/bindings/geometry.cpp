#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/distributions/fitting.hpp>
#include <horo/framework/distributions/moebius.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>
#include <horo/framework/ops/ops.hpp>

#include "bindings.hpp"

namespace horo::python {
namespace {

// A manifold whose points and tangent vectors come and go in ambient coordinates, as files hold them.
struct AmbientSpace {
  AmbientSpace(const std::string& settings, const std::vector<Path>& plugins) {
    const Registry registry = registry_with(plugins);
    m = make_geometry(Options::check(command_line_value(settings), type::component(GeometryKind::name),
                                     registry, "geometry"),
                      registry);
  }

  Tensor point(const Tensor& values) const {
    if (values.rank() == 0 || values.width() == 0)
      throw InputError("received an array of shape {}, expected coordinates along its last axis",
                       to_string(values.shape()));
    return m->from_ambient(values);
  }

  Tensor vector(const Tensor& x, const Tensor& values) const {
    const Index width = ambient_width(*m, x.width());
    if (values.rank() == 0 || values.width() != width)
      throw InputError("received vectors of shape {}, expected {}, as the points have",
                       to_string(values.shape()), counted(width, "coordinate"));
    Tensor own = m->from_ambient_vector(x, values);
    if (width == x.width()) return own;
    const double tolerance = values.dtype() == DType::float64 ? 1e-6 : 1e-2;
    if (const double off = largest_magnitude(m->ambient_vector(x, own) - values);
        off > tolerance * std::max(1.0, largest_magnitude(values)))
      throw InputError(
          "received a vector that leaves the tangent space by {:.3g}, expected one that is tangent to {} at "
          "its point",
          off, m->description());
    return own;
  }

  // `Manifold::project` only undoes rounding, and refuses a row that is clearly outside a ball.
  Tensor nearest_inside(const Tensor& rows) const {
    if (!(m->c_of_any_sign().item() > 0)) return rows;
    const double radius =
        m->from_tangent(Tensor::full({1}, 0.999 * m->max_radius(rows.dtype()), rows.dtype())).item();
    return rows * (radius / clamp(norm(rows, Axis::keep), radius, INFINITY));
  }

  ManifoldPtr m;
  int threads = 1;
};

Coordinates coordinates_named(const std::string& name) {
  const std::vector<std::string> names{"ball", "hyperboloid", "klein", "half_space"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw InputError("coordinates: received {}, expected one of: {}", excerpt(name), listed(names));
  return static_cast<Coordinates>(found - names.begin());
}

using Space = const AmbientSpace&;
using Array = const Tensor&;

// Makes a method that runs without the GIL, on the space's threads.
template <class Result, class... Arguments>
auto released(Result (*function)(Space, Arguments...)) {
  return [function](Space space, Arguments... arguments) {
    const nb::gil_scoped_release unlocked;
    if (space.threads >= thread_count()) return function(space, arguments...);
    Result result;
    with_threads(space.threads, [&] { result = function(space, arguments...); });
    return result;
  };
}

void bind_ops(nb::class_<AmbientSpace>& space) {
  const auto op = [&](const char* name, auto function) { space.def(name, released(+function)); };
  op("distance", [](Space s, Array x, Array y) { return s.m->distance(s.point(x), s.point(y)); });
  op("pairwise_distance",
     [](Space s, Array x, Array y) { return s.m->pairwise_distance(s.point(x), s.point(y)); });
  op("radius", [](Space s, Array x) { return s.m->radius(s.point(x)); });
  op("exp", [](Space s, Array x, Array v) {
    const Tensor at = s.point(x);
    return s.m->ambient(s.m->exp(at, s.vector(at, v)));
  });
  op("log", [](Space s, Array x, Array y) {
    const Tensor at = s.point(x);
    return s.m->ambient_vector(at, s.m->log(at, s.point(y)));
  });
  op("transport", [](Space s, Array x, Array y, Array v) {
    const Tensor from = s.point(x);
    const Tensor to = s.point(y);
    return s.m->ambient_vector(to, s.m->transport(from, to, s.vector(from, v)));
  });
  op("inner", [](Space s, Array x, Array u, Array v) {
    const Tensor at = s.point(x);
    return s.m->inner(at, s.vector(at, u), s.vector(at, v));
  });
  op("from_tangent", [](Space s, Array v) { return s.m->ambient(s.m->from_tangent(v)); });
  op("to_tangent", [](Space s, Array x) { return s.m->to_tangent(s.point(x)); });
  op("exp0", [](Space s, Array v) { return s.m->ambient(s.m->exp0(v)); });
  op("log0", [](Space s, Array x) { return s.m->log0(s.point(x)); });
  op("project", [](Space s, Array x) { return s.nearest_inside(x); });
  op("geodesic", [](Space s, Array x, Array y, Array t) {
    return s.m->ambient(s.m->geodesic(s.point(x), s.point(y), t));
  });
  op("add", [](Space s, Array x, Array y) { return s.m->ambient(s.m->add(s.point(x), s.point(y))); });
  op("scalar_mul", [](Space s, Array r, Array x) { return s.m->ambient(s.m->scalar_mul(r, s.point(x))); });
  op("matvec", [](Space s, Array matrix, Array x) { return s.m->ambient(s.m->matvec(matrix, s.point(x))); });
  op("midpoint",
     [](Space s, Array x, Array weights) { return s.m->ambient(s.m->midpoint(s.point(x), weights)); });
  op("frechet_mean",
     [](Space s, Array x, Array weights) { return s.m->ambient(s.m->frechet_mean(s.point(x), weights)); });
  op("to_coordinates",
     [](Space s, const std::string& name, Array x) { return s.m->to(coordinates_named(name), s.point(x)); });
  op("from_coordinates", [](Space s, const std::string& name, Array x) {
    return s.m->ambient(s.m->from(coordinates_named(name), x));
  });

  op("moebius_logpdf", [](Space s, bool in_ball, Array x, Array centre, Array concentration) {
    const Moebius distribution(s.point(centre), concentration);
    return in_ball ? distribution.log_density_in(Coordinates::ball, s.point(x))
                   : distribution.log_density(s.point(x));
  });
  op("moebius_entropy", [](Space s, Array centre, Array concentration) {
    return Moebius(s.point(centre), concentration).entropy();
  });
  op("moebius_rvs", [](Space s, Index count, std::uint64_t seed, Array centre, Array concentration) {
    Random random(seed, "sample");
    return s.m->ambient(Moebius(s.point(centre), concentration).sample(count, random));
  });
  op("moebius_fit", [](Space s, Array x, Array weights) {
    const FittedDistribution fitted = fit_distribution(s.point(x), weights);
    return std::pair(s.m->ambient(fitted.centre), fitted.s);
  });
}

}  // namespace

void bind_geometry(nb::module_& module) {
  nb::class_<AmbientSpace> space(module, "Space");
  space.def(nb::init<const std::string&, const std::vector<Path>&>())
      .def_rw("threads", &AmbientSpace::threads)
      .def("clamped_points", [](Space s) -> Index { return s.m->health().clamped_points; });
  bind_ops(space);
}

}  // namespace horo::python
