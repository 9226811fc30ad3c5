#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/hyperbolic/hyperbolic.hpp>
#include <horo/framework/ops/flat_formulas.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// Each op acts on the columns of each factor. If all factors lend their row formulas, the most used ops run
// as one.
class ProductSpace final : public Manifold {
  using Op = FusedFactor::Op;

 public:
  ProductSpace(const std::vector<ManifoldPtr>& spaces, std::vector<Index> dims)
      : Manifold(spaces, std::in_place),
        spaces_(spaces),
        dims_(std::move(dims)),
        total_(std::reduce(dims_.begin(), dims_.end())) {
    for (const ManifoldPtr& space : spaces) fused_.push_back(dynamic_cast<const FusedFactor*>(space.get()));
    if (std::ranges::count(fused_, nullptr) > 0) fused_.clear();
  }

  std::string_view name() const override { return "product"; }
  std::string description() const override {
    std::vector<std::string> parts;
    parts.reserve(spaces_.size());
    for (std::size_t i = 0; i < spaces_.size(); ++i)
      parts.push_back(spaces_[i]->description() + (total_ > std::ssize(dims_)
                                                       ? fmt::format(" ({})", counted(dims_[i], "dimension"))
                                                       : ""));
    return fmt::format("the product of {}", fmt::join(parts, " and "));
  }

  std::vector<Factor> factors(Index dim) const override {
    const Index count = std::ssize(spaces_);
    if (dim < count)
      throw InputError("received rows of {}, expected at least one for each of the product's {} factors",
                       counted(dim, "number"), count);
    std::vector<Factor> all;
    all.reserve(count);
    for (Index i = 0, first = 0, before = 0; i < count; ++i) {
      before += dims_[i];
      const Index end = std::clamp(divide_up(before * dim, total_), first + 1, dim - (count - 1 - i));
      all.push_back({spaces_[i], first, end - first});
      first = end;
    }
    return all;
  }

  double max_radius(DType dtype) const override {
    double least = INFINITY;
    for (const ManifoldPtr& space : spaces_) least = std::min(least, space->max_radius(dtype));
    return least;
  }

  Tensor exp(const Tensor& x, const Tensor& v) const override {
    return marked(joined("exp", &Manifold::exp, x, vectors("exp", v)));
  }
  Tensor log(const Tensor& x, const Tensor& y) const override { return joined("log", &Manifold::log, x, y); }
  Tensor exp0(const Tensor& v) const override {
    return marked(joined("exp0", &Manifold::exp0, vectors("exp0", v)));
  }
  Tensor log0(const Tensor& x) const override { return joined("log0", &Manifold::log0, x); }
  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return joined("transport", &Manifold::transport, x, y, vectors("transport", v));
  }
  Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const override {
    return joined("gradient", &Manifold::riemannian_gradient, x, grad);
  }
  Tensor project(const Tensor& x) const override { return marked(joined("project", &Manifold::project, x)); }

  Tensor from_tangent(const Tensor& v) const override {
    return marked(run(Op::from_tangent, "exp0", &Manifold::from_tangent, shortened(vectors("exp0", v))));
  }
  Tensor to_tangent(const Tensor& x) const override {
    return run(Op::to_tangent, "log0", &Manifold::to_tangent, x);
  }
  Tensor add(const Tensor& x, const Tensor& y) const override {
    return marked(run(Op::add, "add", &Manifold::add, x, y));
  }
  Tensor add_to_tangent(const Tensor& v, const Tensor& y) const override {
    return run(Op::add_to_tangent, "add", &Manifold::add_to_tangent, shortened(vectors("add", v)), y);
  }
  Tensor gyration(const Tensor& a, const Tensor& b, const Tensor& v) const override {
    return run(Op::gyration, "gyration", &Manifold::gyration, a, b, v).on(v.manifold());
  }
  Tensor to_frame(const Tensor& x, const Tensor& v) const override {
    return run(Op::to_frame, "to_frame", &Manifold::to_frame, x, vectors("to_frame", v));
  }
  Tensor from_frame(const Tensor& x, const Tensor& u) const override {
    return run(Op::from_frame, "from_frame", &Manifold::from_frame, x, vectors("from_frame", u));
  }

  Tensor squared_distance(const Tensor& x, const Tensor& y) const override {
    return fused_.empty() ? added("distance", &Manifold::squared_distance, x, y)
                          : as_one_op(Op::squared_distance, "distance", {x, y});
  }
  Tensor pairwise_squared_distance(const Tensor& x, const Tensor& y) const override {
    return added("pairwise_distance", &Manifold::pairwise_squared_distance, x, y);
  }
  // One root of the sum, since two points may coincide in one factor.
  Tensor distance(const Tensor& x, const Tensor& y) const override { return root_of(squared_distance(x, y)); }
  Tensor pairwise_distance(const Tensor& x, const Tensor& y) const override {
    return root_of(pairwise_squared_distance(x, y));
  }

  // The sum of the factors' logits (Tabaghi et al. 2021).
  Tensor hyperplane_logits(const Tensor& x, const Tensor& offsets, const Tensor& normals) const override {
    require_hyperplanes(offsets, normals);
    return added("hyperplane", &Manifold::hyperplane_logits, x, offsets, normals);
  }

  Tensor ambient(const Tensor& x) const override { return joined("ambient", &Manifold::ambient, x); }

  Tensor from_ambient(const Tensor& values) const override {
    std::vector<Index> extra;
    extra.reserve(spaces_.size());
    for (const ManifoldPtr& space : spaces_) extra.push_back(ambient_width(*space, 1) - 1);
    std::vector<Tensor> parts;
    for (Index first = 0;
         const Factor& factor : factors(values.width() - std::reduce(extra.begin(), extra.end()))) {
      const Factor columns{factor.space, first, factor.dim + extra[parts.size()]};
      parts.push_back(factor.space->from_ambient(columns.vectors_of(values)).on(nullptr));
      first += columns.dim;
    }
    return marked(concatenate(parts, -1));
  }

  Tensor ambient_vector(const Tensor& x, const Tensor& v) const override {
    return joined("ambient", &Manifold::ambient_vector, x, v);
  }

  Tensor from_ambient_vector(const Tensor& x, const Tensor& values) const override {
    std::vector<Tensor> parts;
    for (Index first = 0; const Factor& factor : factors(x.width())) {
      const Factor columns{factor.space, first, ambient_width(*factor.space, factor.dim)};
      parts.push_back(factor.space->from_ambient_vector(factor.points_of(x), columns.vectors_of(values)));
      first += columns.dim;
    }
    return concatenate(parts, -1);
  }

 private:
  static Tensor root_of(const Tensor& squares) {
    return row_op("distance", formulas::RootOfSquare{}, {}, {squares});
  }

  void require_own_rows(std::string_view op, std::initializer_list<Tensor> rows) const {
    for (const Tensor& each : rows) {
      if (points(op, each).rank() == 0 || each.width() != rows.begin()->width())
        throw InputError("{}: received shapes {} and {}, expected rows of one width", op,
                         to_string(rows.begin()->shape()), to_string(each.shape()));
    }
  }

  template <class Member, class... Rows>
  std::vector<Tensor> of_each(std::string_view op, Member member, const Tensor& first,
                              const Rows&... rest) const {
    require_own_rows(op, {first, rest...});
    std::vector<Tensor> results;
    results.reserve(spaces_.size());
    for (const Factor& factor : factors(first.width()))
      results.push_back(
          std::invoke(member, *factor.space, factor.vectors_of(first), factor.vectors_of(rest)...)
              .on(nullptr));
    return results;
  }

  template <class Member, class... Rows>
  Tensor joined(std::string_view op, Member member, const Rows&... rows) const {
    return concatenate(of_each(op, member, rows...), -1);
  }

  template <class Member, class... Rows>
  Tensor added(std::string_view op, Member member, const Rows&... rows) const {
    const std::vector<Tensor> terms = of_each(op, member, rows...);
    return std::accumulate(terms.begin() + 1, terms.end(), terms.front());
  }

  Tensor as_one_op(Op which, std::string_view op, std::initializer_list<Tensor> rows) const {
    require_own_rows(op, rows);
    std::vector<RowPart> parts;
    parts.reserve(fused_.size());
    for (const Factor& factor : factors(rows.begin()->width()))
      parts.emplace_back(fused_[parts.size()]->part(which, op, rows)).width = factor.dim;
    return checked(apply_row_parts(op, parts, rows));
  }

  template <class Member, class... Rows>
  Tensor run(Op which, std::string_view op, Member member, const Rows&... rows) const {
    return fused_.empty() ? joined(op, member, rows...) : as_one_op(which, op, {rows...});
  }

  Tensor weighted_midpoint(const Tensor& x, const Tensor& weights) const override {
    return marked(joined(
        "midpoint", [&](const Manifold& space, const Tensor& own) { return space.midpoint(own, weights); },
        x));
  }
  Tensor weighted_midpoints(const Tensor& x, const Tensor& weights) const override {
    return weighted_midpoint(x, weights);
  }

  std::vector<ManifoldPtr> spaces_;
  std::vector<Index> dims_;
  Index total_;
  /// One for each factor, or none.
  std::vector<const FusedFactor*> fused_;
};

}  // namespace

std::vector<Parameter> curvatures_of(const ManifoldPtr& manifold) {
  std::vector<Parameter> all;
  const std::vector<ManifoldPtr> spaces = manifold->factor_spaces();
  for (std::size_t i = 0; i < spaces.size(); ++i) {
    if (spaces[i]->has(Ability::constant_curvature) &&
        std::ranges::count(all, spaces[i], &Parameter::curvature_of) == 0)
      all.push_back({manifold->is_product() ? fmt::format("curvature.{}", i) : "curvature",
                     spaces[i]->c_of_any_sign(), spaces[i]});
  }
  return all;
}

Index ambient_width(const Manifold& manifold, Index dim) {
  const DeviceScope on_cpu(Device::cpu);
  return manifold.ambient(Tensor::zeros({1, dim}, DType::float64)).width();
}

ManifoldPtr product(const std::vector<std::pair<ManifoldPtr, Index>>& factors) {
  if (factors.empty()) throw InputError("received a product of no factors, expected at least one");
  std::vector<ManifoldPtr> spaces;
  std::vector<Index> dims;
  for (const auto& [space, dim] : factors) {
    if (space->is_product())
      throw InputError("received a product as a factor, expected its own factors in its place");
    if (dim < 1) throw InputError("received a factor of dimension {}, expected at least 1", dim);
    spaces.push_back(space);
    dims.push_back(dim);
  }
  return std::make_shared<ProductSpace>(spaces, std::move(dims));
}

}  // namespace horo
