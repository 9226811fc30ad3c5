#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/layers/layer.hpp>

namespace horo {

std::string Space::description() const {
  if (image) return fmt::format("images of {} × {} × {}", image.height, image.width, image.channels);
  if (!manifold) return fmt::format("plain vectors of dimension {}", dim);
  return fmt::format("points of {}, of dimension {}", manifold->description(), dim);
}

LayerContext LayerContext::taking(Space other_input) const {
  LayerContext other = *this;
  other.input = std::move(other_input);
  return other;
}

Layer::Layer(const LayerContext& context)
    : input_(context.input),
      output_(context.input),
      pixels_(context.input.image ? context.input.image : context.pixels),
      where_(context.where) {}

void Layer::takes_vectors() const {
  if (input_.manifold) {
    throw InputError(
        "{}: received {}, expected plain vectors; put log_map before it, or wrap it in a tangent layer",
        where_, input_.description());
  }
}

const Manifold& Layer::takes_points() const {
  if (!input_.manifold) {
    throw InputError("{}: received {}, expected points of the experiment's geometry; put exp_map before it",
                     where_, input_.description());
  }
  return *input_.manifold;
}

const Manifold& Layer::takes_points(Ability needed) const {
  takes_points().require(needed, where_);
  return *input_.manifold;
}

const ImageShape& Layer::takes_images() const {
  if (!input_.image) {
    throw InputError(
        "{}: received {}, expected images; data.image gives the shape of a table's rows, and a linear layer, "
        "exp_map or PCA flattens them",
        where_, input_.description());
  }
  return input_.image;
}

void Layer::claim(const std::string& name) {
  if (!names_.insert(name).second)
    throw InputError("{}: received the name '{}' twice, expected one for each parameter, buffer and child",
                     where_, name);
}

Tensor Layer::keep(Members members, std::string name, const Tensor& value) {
  claim(name);
  if (value.manifold()) stored_points_.push_back(value.manifold()->store(value));
  return (this->*members).emplace_back(Parameter{std::move(name), value}).value;
}

Tensor Layer::add_parameter(std::string name, const Tensor& start) {
  return keep(&Layer::parameters_, std::move(name), start.clone().track());
}

void Layer::add_curvature(std::string name, const ManifoldPtr& manifold) {
  claim(name);
  (manifold->learns_curvature() ? parameters_ : buffers_)
      .push_back({std::move(name), manifold->c_of_any_sign(), manifold});
}

Tensor Layer::add_buffer(std::string name, const Tensor& start) {
  return keep(&Layer::buffers_, std::move(name), start.clone());
}

void Layer::collect(const std::string& prefix, Members members, std::vector<Parameter>& found) const {
  // A bias beside a matrix belongs to the output, even if that is as wide as the input.
  const bool has_matrix =
      std::ranges::any_of(parameters_, [](const Parameter& own) { return own.value.rank() > 1; });
  for (const Parameter& own : this->*members) {
    const bool runs_over_pixels = pixels_ && pixels_.size() == input_.dim &&
                                  own.value.rank() == (has_matrix ? 2 : 1) && own.value.width() == input_.dim;
    found.push_back(
        {prefix + own.name, own.value, own.curvature_of, nullptr, runs_over_pixels ? pixels_.channels : 0});
  }
  for (const auto& [name, child] : children_) child->collect(prefix + name + ".", members, found);
}

std::vector<Parameter> Layer::parameters(const std::string& prefix) const {
  std::vector<Parameter> found;
  collect(prefix, &Layer::parameters_, found);
  const auto buffers = std::make_shared<std::vector<Parameter>>();
  collect("", &Layer::buffers_, *buffers);
  for (Parameter& parameter : found) parameter.buffers = buffers;
  return found;
}

std::vector<Parameter> Layer::state() const {
  std::vector<Parameter> found;
  for (const Members members : {&Layer::parameters_, &Layer::buffers_}) collect("", members, found);
  return found;
}

Archive Layer::save() const {
  Archive archive;
  for (const Parameter& part : state()) archive.put(part.name, part.value);
  return archive;
}

void Layer::load(const Archive& archive) const {
  for (const Parameter& part : state()) archive.load(part.name, part.value);
}

void Layer::to(Device device) const {
  for (const Parameter& part : state()) part.value.move_to(device);
}

Tensor Layer::forward_as_rows(const Tensor& x, const Pass& pass) {
  return with_leading_axes_joined(
      x, pass, [this](const Tensor& rows, const Pass& of_rows) { return forward(rows, of_rows); });
}

Tensor with_leading_axes_joined(const Tensor& x, const Pass& pass,
                                const std::function<Tensor(const Tensor&, const Pass&)>& forward) {
  Pass of_rows = pass;
  if (x.rank() > 2) {
    of_rows.first_row *= x.shape().size(1, x.rank() - 1);
    of_rows.steps = x.shape()[-2];
  }
  const Tensor y = forward(reshape(x, {x.rows(), x.width()}), of_rows);
  return reshape(y, x.shape().with(-1, y.width()));
}

Option dim_option(std::string help) {
  constexpr Index widest = 1 << 16;
  return {"dim", type::integer(1, widest), Option::unset, std::move(help)};
}

Index dim_or(const Options& options, Index fallback) {
  return options.has("dim") || fallback == 0 ? options.integer("dim") : fallback;
}

double beta_ratio(Index from, Index to) {
  return std::beta(static_cast<double>(to) / 2, 0.5) / std::beta(static_cast<double>(from) / 2, 0.5);
}

Tensor starting_weights(Index outputs, const LayerContext& context) {
  require_memory_to_train(context.where, {outputs, context.input.dim}, context.dtype);
  const double bound = context.start == Start::fan_in
                           ? 1 / std::sqrt(context.input.dim)
                           : std::sqrt(3 / static_cast<double>(std::max(context.input.dim, outputs)));
  return Tensor::uniform({outputs, context.input.dim}, -bound, bound, *context.random, context.dtype);
}

Tensor starting_bias(Index outputs, const LayerContext& context) {
  if (context.start == Start::short_rows) return Tensor::zeros({outputs}, context.dtype);
  const double bound = 1 / std::sqrt(context.input.dim);
  return Tensor::uniform({outputs}, -bound, bound, *context.random, context.dtype);
}

}  // namespace horo
