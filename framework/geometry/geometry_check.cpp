#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <horo/framework/autodiff/gradient_check.hpp>
#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/geometry/geometry_check.hpp>
#include <horo/framework/geometry/manifold_axioms.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// An op of two points and a vector, which need not use all three.
using CheckedOp = std::function<Tensor(const Tensor& x, const Tensor& y, const Tensor& v)>;
using Faults = std::vector<std::string>;

std::vector<std::pair<std::string, CheckedOp>> ops_to_check(const Manifold& m) {
  std::vector<std::pair<std::string, CheckedOp>> ops{
      {"exp", [&](auto& x, auto&, auto& v) { return m.exp(x, m.from_frame(x, v)); }},
      {"log", [&](auto& x, auto& y, auto&) { return m.log(x, y); }},
      {"distance", [&](auto& x, auto& y, auto&) { return m.distance(x, y); }},
      {"squared_distance", [&](auto& x, auto& y, auto&) { return m.squared_distance(x, y); }},
      {"pairwise_distance", [&](auto& x, auto& y, auto&) { return m.pairwise_distance(x, y); }},
      {"transport", [&](auto& x, auto& y, auto& v) { return m.transport(x, y, v); }},
      {"from_tangent", [&](auto&, auto&, auto& v) { return m.from_tangent(v); }},
      {"to_tangent", [&](auto& x, auto&, auto&) { return m.to_tangent(x); }},
      {"add", [&](auto& x, auto& y, auto&) { return m.add(x, y); }},
      {"add_to_tangent", [&](auto&, auto& y, auto& v) { return m.add_to_tangent(v, y); }}};
  if (m.has(Ability::gyro_operations))
    ops.emplace_back("gyration", [&](auto& x, auto& y, auto& v) { return m.gyration(x, y, v); });
  if (m.has(Ability::hyperplanes))
    ops.emplace_back("hyperplane_logits",
                     [&](auto& x, auto& y, auto& v) { return m.hyperplane_logits(x, y, v); });
  return ops;
}

class GeometryTrial {
 public:
  GeometryTrial(const Manifold& manifold, Index dim)
      : m_(manifold),
        dim_(dim),
        // Within half of the greatest radius, two points are joined by one shortest path.
        radius_(std::min(2.0, 0.45 * std::min(m_.max_radius(DType::float32), m_.max_radius(DType::float64)))),
        x_(random_points(m_, rows, dim, radius_, random_, DType::float64)),
        y_(random_points(m_, rows, dim, radius_, random_, DType::float64)),
        v_(Tensor::normal({rows, dim}, 0.3 * radius_ / std::sqrt(dim), random_, DType::float64)) {}

  Faults axioms(DType dtype) const {
    return broken_axioms(
        m_,
        {.dtype = dtype, .dim = dim_, .radius = radius_, .tolerance = dtype == DType::float64 ? 1e-9 : 1e-3});
  }

  Faults derivatives(const CheckedOp& op) const {
    std::vector<Tensor> inputs{x_, y_, v_};
    for (const ManifoldPtr& space : m_.factor_spaces()) {
      if (space->learns_curvature()) inputs.push_back(space->c_of_any_sign());
    }
    const GradientCheck result = check_gradient([&] { return op(x_, y_, v_); }, inputs, {1e-6, 1e-5, false});
    if (result.passed) return {};
    constexpr std::array names{"x", "y", "v", "the curvature"};
    return {fmt::format("for {}: {}", names.at(std::min<std::size_t>(result.worst_input, 3)),
                        result.message.substr(result.message.find("element")))};
  }

  // Training starts there.
  Faults gradients_at_origin() const {
    Faults faults;
    for (const auto& [name, op] : ops_to_check(m_)) {
      const std::array leaves{marked_zeros(), marked_zeros(),
                              Tensor::zeros(v_.shape(), DType::float64).track()};
      Tape tape;
      const Tensor result = sum(op(leaves[0], leaves[1], leaves[2]));
      if (result.tracked()) tape.backward(result);
      if (std::ranges::any_of(
              leaves, [](const Tensor& leaf) { return !std::isfinite(largest_magnitude(leaf.grad())); }))
        faults.push_back(
            name + " has a gradient that is not finite where its points are equal and its vector is zero");
    }
    return faults;
  }

  Faults broadcasting() const {
    Faults faults;
    const Tensor x = expand_dims(x_, 1);
    const Shape all{rows, rows, dim_};
    for (const auto& [name, op] : ops_to_check(m_)) {
      if (name != "exp" && name != "log" && name != "distance" && name != "transport") continue;
      const Tensor wanted = op(broadcast_to(x, all).on(x.manifold()), broadcast_to(y_, all).on(x.manifold()),
                               broadcast_to(v_, all));
      const Tensor found = op(x, y_, v_);
      if (found.shape() != wanted.shape() || !(largest_magnitude(found - wanted) < 1e-9))
        faults.push_back(name + " differs when its leading axes are broadcast");
    }
    return faults;
  }

 private:
  static constexpr Index rows = 6;
  Tensor marked_zeros() const { return Tensor::zeros(x_.shape(), DType::float64).on(x_.manifold()).track(); }

  const Manifold& m_;
  Index dim_;
  double radius_;
  Random random_{0, "geometry check"};
  Tensor x_, y_, v_;
};

}  // namespace

ManifoldPtr geometry_to_check(const Registry& registry, const Config& settings) {
  const Config given = settings.kind == Config::Kind::scalar ? Config::typed(settings) : settings;
  Options options = Options::check(given, type::component(GeometryKind::name), registry, "geometry");
  if (!options.has("learn_c")) return make_geometry(options, registry);
  for (const char* key : {"c", "k"}) {
    if (options.has(key) && given.find(key) == nullptr)
      options = options.with(key, Config::scalar(fmt::to_string(0.7 * options.number(key))));
  }
  return make_geometry(
      given.find("learn_c") == nullptr ? options.with("learn_c", Config::scalar("true")) : options, registry);
}

std::vector<GeometryFinding> check_geometry(const Manifold& manifold, Index dim) {
  std::vector<GeometryFinding> findings;
  const auto run = [&](std::string name, const std::function<Faults(const GeometryTrial&)>& check) {
    try {
      findings.push_back({name, check(GeometryTrial(manifold, dim))});
    } catch (const std::exception& error) {
      findings.push_back({std::move(name), {error.what()}});
    }
  };
  for (const DType dtype : {DType::float64, DType::float32})
    run(fmt::format("axioms in {}", name_of(dtype)),
        [&](const GeometryTrial& trial) { return trial.axioms(dtype); });
  run("broadcasting", &GeometryTrial::broadcasting);
  for (const auto& named : ops_to_check(manifold))
    run("derivatives of " + named.first,
        [&](const GeometryTrial& trial) { return trial.derivatives(named.second); });
  run("gradients at the origin", &GeometryTrial::gradients_at_origin);
  return findings;
}

}  // namespace horo
