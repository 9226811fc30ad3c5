#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/limits.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/fused.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/in_place.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/optim/kernels.hpp>
#include <horo/optim/optimizer.hpp>

namespace horo {
namespace {

bool is_curved(const Tensor& value) { return value.manifold() && !value.manifold()->is_flat(); }

void require_short_step(const Tensor& step, const Manifold& manifold, const std::string& name) {
  const bool has_limit = manifold.has(Ability::hyperbolic_coordinates);
  constexpr double longest_angle = 2 * limits::longest_half_step;
  if (has_limit && manifold.learns_curvature() && kernels::is_in_step()) {
    kernels::defer_check(step * cast(sqrt(manifold.curvature()), step.dtype()), -longest_angle,
                         longest_angle);
    return;
  }
  const double longest =
      has_limit ? longest_angle / std::sqrt(manifold.c()) : std::numeric_limits<double>::infinity();
  if (kernels::defer_check(step, -longest, longest)) return;
  if (const double length = largest_magnitude(step); !(length < longest)) {
    throw NumericalError("{} would move by {:.3g}, across the whole of {}; lower optimizer.lr", name, length,
                         manifold.description());
  }
}

// The columns of `points` that lie in `space`.
std::vector<Manifold::Factor> factors_in(const Manifold& space, const Tensor& points) {
  if (!points.manifold()) return {};
  std::vector<Manifold::Factor> factors = points.manifold()->factors(points.width());
  std::erase_if(factors, [&](const Manifold::Factor& factor) { return factor.space.get() != &space; });
  return factors;
}

// Points follow their curvature, so that they stay inside the space: a curvature that keeps its sign rescales
// them to keep √|c|·x, and one that may change it keeps their distances from the origin. Their gradients
// therefore add this to that of ln |c|, or of c.
Tensor gradient_through_points(const Manifold& space, const Tensor& points, const Tensor& gradient) {
  Tensor total = Tensor::scalar(0);
  for (const Manifold::Factor& factor : factors_in(space, points)) {
    const Tensor x = factor.vectors_of(points).detach();
    if (!space.has(Ability::signed_curvature)) {
      total = total - fused::total_product(factor.vectors_of(gradient), x) / 2;
      continue;
    }
    const Tensor tangents = space.to_tangent(x);
    {
      Tape tape;
      tape.backward(sum(space.from_tangent(tangents) * factor.vectors_of(gradient.detach())));
    }
    total = total + space.c_of_any_sign().grad();
    space.c_of_any_sign().clear_grad();
  }
  return total;
}

// `points`, with `change` applied to the columns that lie in `space`.
Tensor with_factor_changed(const Manifold& space, const Tensor& points,
                           const std::function<Tensor(const Tensor&)>& change) {
  std::vector<Tensor> parts;
  for (const Manifold::Factor& factor : points.manifold()->factors(points.width())) {
    const Tensor own = factor.vectors_of(points);
    parts.push_back(factor.space.get() == &space ? change(own).on(nullptr) : own);
  }
  return parts.size() == 1 ? parts.front() : concatenate(parts, -1);
}

ParameterGroup group_from(const Options& options) {
  ParameterGroup group{options.text("match")};
  if (options.has("weight_decay")) group.weight_decay = options.number("weight_decay");
  if (!options.has("lr")) return group;
  const std::string rate = lowercase(options.text("lr"));
  const bool is_factor = rate.ends_with('x');
  const double number =
      parse_number(std::string_view(rate).substr(0, rate.size() - (is_factor ? 1 : 0))).value_or(0);
  if (!(number > 0 && std::isfinite(number))) {
    throw InputError(
        "{}: received {}, expected a rate above 0, or a multiple such as 0.1x; train.freeze stops training",
        options.where("lr"), excerpt(rate));
  }
  (is_factor ? group.lr_factor : group.lr.emplace()) = number;
  return group;
}

}  // namespace

// The part of a parameter that this step moves.
struct Optimizer::Pending {
  Slot* slot;
  bool sparse = false;
  std::vector<Index> rows;
  Tensor position;
  Tensor gradient;
};

std::vector<Option> OptimizerSettings::options(const std::string& default_lr) {
  const OptionType group = type::section({
      {"match", type::text(), Option::required, "A parameter's name, its first parts, or a pattern with *."},
      {"lr", type::text(), Option::unset,
       "Their learning rate, or a multiple of the optimizer's, such as 0.1x."},
      {"weight_decay", type::non_negative(), Option::unset, "Their weight decay."},
  });
  return {
      {"lr", type::positive(), default_lr, "The learning rate. For points it scales a geodesic distance."},
      {"weight_decay", type::non_negative(), "0",
       "Pulls weights to zero, and points to the origin along their geodesics."},
      {"clip", type::non_negative(), "0",
       "The greatest Riemannian norm of all gradients together; 0 for no limit."},
      {"curvature_lr", type::positive(), Option::unset,
       "The learning rate of a learned curvature, in its logarithm or, in the stereographic model, in k; lr "
       "if not set."},
      {"groups", type::list(group), "[]",
       "Other settings for some parameters. The first group that matches applies."},
  };
}

OptimizerSettings OptimizerSettings::from(const Options& options) {
  std::vector<ParameterGroup> groups;
  if (options.has("groups"))
    std::ranges::transform(options.sections("groups"), std::back_inserter(groups), group_from);
  return {.lr = options.number("lr"),
          .weight_decay = options.number("weight_decay"),
          .clip = options.number("clip"),
          .curvature_lr = options.has("curvature_lr") ? options.number("curvature_lr") : 0,
          .groups = std::move(groups)};
}

// NOLINTNEXTLINE(modernize-pass-by-value): the signature is released
Optimizer::Optimizer(std::vector<Parameter> parameters, const OptimizerSettings& settings,
                     std::vector<Moment> moments)
    : settings_(settings), moments_(std::move(moments)) {
  // Curvatures go last: the points step under the c that their gradients were taken with.
  std::ranges::stable_partition(parameters,
                                [](const Parameter& parameter) { return !parameter.curvature_of; });
  for (Parameter& parameter : parameters) {
    if (parameter.curvature_of && !parameter.curvature_of->has(Ability::stereographic_coordinates))
      parameter.curvature_of->require(Ability::hyperbolic_coordinates, "a learned curvature");
    Slot& slot = slots_.emplace_back(Slot{std::move(parameter), {}});
    const Tensor& value = slot.parameter.value;
    for (const Moment& moment : moments_) {
      const bool per_point = is_curved(value) && !moment.is_direction;
      slot.moments.push_back(Tensor::zeros(
          per_point ? value.shape().with(-1, std::ssize(value.manifold()->factor_spaces())) : value.shape(),
          value.dtype()));
    }
    if (!value.manifold()) continue;
    for (const auto& stored : value.manifold()->stored_points()) {
      if (trains(stored->value)) stored->optimizer = lifetime_;
    }
  }
  assign_groups();
}

void Optimizer::assign_groups() {
  std::vector<Parameter> parameters(slots_.size());
  std::ranges::transform(slots_, parameters.begin(), &Slot::parameter);
  const auto assign = [&](Slot& slot, const ParameterGroup& group) {
    const bool is_curvature = slot.parameter.curvature_of != nullptr;
    slot.lr =
        group.lr_factor *
        group.lr.value_or(is_curvature && settings_.curvature_lr > 0 ? settings_.curvature_lr : settings_.lr);
    slot.weight_decay = is_curvature ? 0 : group.weight_decay.value_or(settings_.weight_decay);
  };
  for (Slot& slot : slots_) assign(slot, {});
  for (const ParameterGroup& group : settings_.groups | std::views::reverse) {
    for (const Index position : find_parameters(parameters, group.match, "optimizer.groups"))
      assign(slots_[position], group);
  }
}

bool Optimizer::trains(const Tensor& value) const {
  return std::ranges::any_of(
      slots_, [&](const Slot& slot) { return slot.parameter.value.shares_storage_with(value); });
}

Optimizer::Pending Optimizer::take_gradient(Slot& slot) {
  const Tensor& value = slot.parameter.value;
  Pending pending{&slot, value.has_sparse_grad(), {}, value, {}};
  if (pending.sparse) {
    SparseRows gradient = value.sparse_grad();
    pending.rows = std::move(gradient.rows);
    pending.position = gather_rows(value, pending.rows);
    pending.gradient = gradient.values;
  } else {
    pending.gradient = value.grad();
  }
  value.clear_grad();
  return pending;
}

// A curvature is updated in ln |c|, which keeps its sign, unless it may pass through 0.
void Optimizer::set_curvature_gradients(std::vector<Pending>& all) const {
  std::vector<Tensor> untrained;
  for (Pending& curvature : all) {
    const ManifoldPtr& manifold = curvature.slot->parameter.curvature_of;
    if (!manifold) continue;
    Tensor gradient = manifold->has(Ability::signed_curvature)
                          ? curvature.gradient.clone()
                          : manifold->c_of_any_sign() * curvature.gradient;
    for (const Pending& other : all) {
      if (other.position.manifold())
        gradient = gradient + gradient_through_points(*manifold, other.position, other.gradient);
    }
    // The points of its own have given up their gradients by now, so these are frozen or another optimizer's.
    for (const auto& stored : manifold->stored_points()) {
      if (!stored->value.has_grad()) continue;
      if (stored->value.has_sparse_grad()) {
        const SparseRows sparse = stored->value.sparse_grad();
        gradient = gradient +
                   gradient_through_points(*manifold, gather_rows(stored->value, sparse.rows), sparse.values);
      } else {
        gradient = gradient + gradient_through_points(*manifold, stored->value, stored->value.grad());
      }
      if (stored->optimizer.expired()) untrained.push_back(stored->value);
    }
    curvature.gradient = gradient;
  }
  for (const Tensor& points : untrained) points.clear_grad();
}

void Optimizer::step(double rate_factor) {
  const PauseTape pause;
  std::vector<Pending> all;
  all.reserve(slots_.size());
  for (Slot& slot : slots_) {
    if (slot.parameter.value.has_grad()) all.push_back(take_gradient(slot));
  }
  set_curvature_gradients(all);

  for (Pending& pending : all) {
    if (is_curved(pending.position))
      pending.gradient = pending.position.manifold()->frame_gradient(pending.position, pending.gradient);
  }
  const double gradient_scale = check_and_clip(all);
  for (Pending& pending : all) move(pending, rate_factor, gradient_scale);
}

double Optimizer::check_and_clip(std::vector<Pending>& all) const {
  if (!kernels::is_in_step()) {
    double squared_norm = 0;
    for (const Pending& pending : all) {
      squared_norm += fused::total_product(pending.gradient, pending.gradient).item();
      if (!std::isfinite(squared_norm))
        throw NumericalError("the gradient of {} is not finite", pending.slot->parameter.name);
    }
    return settings_.clip > 0 ? std::min(1.0, settings_.clip / std::sqrt(squared_norm)) : 1;
  }
  // The norm cannot be read here, so the gradients themselves are scaled.
  for (const Pending& pending : all) kernels::defer_check(pending.gradient, -INFINITY, INFINITY);
  if (settings_.clip == 0) return 1;
  Tensor squared_norm = Tensor::scalar(0);
  for (const Pending& pending : all)
    squared_norm = squared_norm + fused::total_product(pending.gradient, pending.gradient);
  kernels::defer_check(squared_norm, -INFINITY, INFINITY);
  const Tensor scale = clamp(settings_.clip / sqrt(squared_norm), 0, 1);
  for (Pending& pending : all) pending.gradient = pending.gradient * cast(scale, pending.gradient.dtype());
  return 1;
}

void Optimizer::move(Pending& pending, double rate_factor, double gradient_scale) const {
  Slot& slot = *pending.slot;
  const double rate = slot.lr * rate_factor;
  const double decay = slot.weight_decay;
  Update update{.position = pending.position,
                .gradient = pending.gradient,
                .moments = slot.moments,
                .rate = rate,
                .gradient_scale = gradient_scale,
                .coupled_decay = settings_.decoupled_decay ? 0 : decay,
                .keep = settings_.decoupled_decay ? 1 - rate * decay : 1,
                .step = ++slot.steps};
  if (pending.sparse) {
    for (Tensor& moment : update.moments) moment = gather_rows(moment, pending.rows);
  }
  if (slot.parameter.curvature_of) {
    move_curvature(*slot.parameter.curvature_of, update);
  } else if (is_curved(update.position)) {
    move_points(slot, update);
  } else {
    descend(update);
    update.position.mark_changed();
  }
  if (pending.sparse) {
    scatter_rows(slot.parameter.value, pending.rows, update.position);
    for (std::size_t k = 0; k < moments_.size(); ++k)
      scatter_rows(slot.moments[k], pending.rows, update.moments[k]);
  }
}

void Optimizer::move_points(const Slot& slot, Update update) const {
  const Tensor points = update.position;
  const Manifold& manifold = *points.manifold();
  // In its own frame, a point lies at to_tangent(x) from the origin, so that is what decay acts on.
  const bool decays = slot.weight_decay > 0;
  const Tensor start = decays ? manifold.to_tangent(points) : Tensor::zeros(points.shape(), points.dtype());
  update.position = decays ? start.clone() : start;
  manifold.is_product() ? descend_by_factors(manifold, update) : descend(update);
  const Tensor step = decays ? update.position - start : start;

  require_short_step(step, manifold, slot.parameter.name);
  const Tensor moved = manifold.frame_exp(points, step);
  for (std::size_t k = 0; k < moments_.size(); ++k) {
    if (moments_[k].is_direction)
      update.moments[k].assign(manifold.frame_transport(points, moved, update.moments[k]));
  }
  points.assign(moved);
}

// A rule divides a row evenly among its squared lengths, so factors of different dimensions take it one by
// one.
void Optimizer::descend_by_factors(const Manifold& manifold, const Update& update) const {
  const std::vector<Manifold::Factor> factors = manifold.factors(update.position.width());
  const auto is_like_first = [&](const Manifold::Factor& factor) {
    return factor.dim == factors.front().dim;
  };
  if (std::ranges::all_of(moments_, &Moment::is_direction) || std::ranges::all_of(factors, is_like_first))
    return descend(update);
  std::vector<Tensor> positions;
  std::vector<std::vector<Tensor>> moments(moments_.size());
  for (const Manifold::Factor& factor : factors) {
    const Index index = std::ssize(positions);
    Update own = update;
    own.position = positions.emplace_back(factor.vectors_of(update.position));
    own.gradient = factor.vectors_of(update.gradient);
    for (std::size_t k = 0; k < moments_.size(); ++k)
      own.moments[k] =
          moments[k].emplace_back(moments_[k].is_direction ? factor.vectors_of(update.moments[k])
                                                           : slice(update.moments[k], -1, index, index + 1));
    descend(own);
  }
  update.position.assign(concatenate(positions, -1));
  for (std::size_t k = 0; k < moments_.size(); ++k) update.moments[k].assign(concatenate(moments[k], -1));
}

void Optimizer::move_curvature(const Manifold& manifold, Update update) const {
  std::vector<Tensor> followers;
  for (const Slot& slot : slots_) {
    if (!factors_in(manifold, slot.parameter.value).empty()) followers.push_back(slot.parameter.value);
  }
  for (const auto& stored : manifold.stored_points()) {
    if (!trains(stored->value)) followers.push_back(stored->value);
  }
  const auto change_all = [&](const std::function<Tensor(const Tensor&)>& change) {
    for (const Tensor& points : followers) points.assign(with_factor_changed(manifold, points, change));
  };
  const bool is_signed = manifold.has(Ability::signed_curvature);
  if (is_signed) change_all([&](const Tensor& x) { return manifold.to_tangent(x); });

  update.position = Tensor::scalar(0);
  descend(update);
  const Tensor factor = Tensor::scalar(1);
  {
    const Tensor& c = manifold.c_of_any_sign();
    kernels::Launch on(kernels::device_for(update.position, c));
    on.each(1, kernels::MoveCurvature{on.update<double>(c), on.write<double>(factor),
                                      on.read<double>(update.position),
                                      open_health_report(manifold, on.device(), "step"), is_signed});
    c.mark_changed();
    on.finish();
  }
  // Rescaling rounds, and for a point at the boundary those errors could add up until it is outside.
  change_all([&](const Tensor& x) {
    return is_signed ? manifold.from_tangent(x) : manifold.project(x * cast(factor, x.dtype()));
  });
}

Archive Optimizer::save() const {
  std::vector<Parameter> parameters(slots_.size());
  std::ranges::transform(slots_, parameters.begin(), &Slot::parameter);
  require_distinct_names(parameters);
  Archive archive;
  for (const Slot& slot : slots_) {
    archive.put_number(slot.parameter.name + ".steps", static_cast<double>(slot.steps));
    for (std::size_t k = 0; k < moments_.size(); ++k)
      archive.put(slot.parameter.name + "." + moments_[k].name, slot.moments[k]);
  }
  return archive;
}

void Optimizer::load(const Archive& archive) {
  for (Slot& slot : slots_) {
    slot.steps = archive.integer(slot.parameter.name + ".steps");
    for (std::size_t k = 0; k < moments_.size(); ++k)
      archive.load(slot.parameter.name + "." + moments_[k].name, slot.moments[k]);
  }
}

std::vector<Parameter> with_curvature(std::vector<Parameter> parameters, const ManifoldPtr& manifold) {
  std::ranges::copy_if(curvatures_of(manifold), std::back_inserter(parameters),
                       [](const Parameter& curvature) { return curvature.value.tracked(); });
  return parameters;
}

}  // namespace horo
