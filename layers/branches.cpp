#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/branches.hpp>

namespace horo {

namespace {

bool have_one_manifold(const Space& a, const Space& b) { return a.manifold == b.manifold; }
const char* curvature_hint(const Space& a, const Space& b) {
  return a.manifold && b.manifold && !have_one_manifold(a, b)
             ? "; each change_curvature makes a space of its own, even at the same c"
             : "";
}
bool have_one_size(const ImageShape& a, const ImageShape& b) {
  return a && b && a.height == b.height && a.width == b.width;
}

}  // namespace

Residual::Residual(const LayerContext& context, const AddLayers& add, const AddLayers& shortcut)
    : Layer(context) {
  auto inner = std::make_unique<Sequential>(context);
  add(*inner);
  auto beside = std::make_unique<Sequential>(context);
  if (shortcut) shortcut(*beside);
  const Space& given = inner->output();
  gives(beside->output());
  if (given.dim != output().dim || !have_one_manifold(given, output()) ||
      (given.image && !have_one_size(given.image, output().image))) {
    throw InputError("{}: its layers give {}, expected the same as {}: {}{}", context.where,
                     given.description(), beside->size() == 0 ? "their input" : "the shortcut",
                     output().description(), curvature_hint(given, output()));
  }
  inner_ = &add_child("layers", std::move(inner));
  shortcut_ = &add_child("shortcut", std::move(beside));
}

Tensor Residual::forward(const Tensor& x, const Pass& pass) {
  const Tensor change = inner_->forward(x, pass);
  const Tensor kept = shortcut_->forward(x, pass);
  return output().manifold ? output().manifold->add(kept, change) : kept + change;
}

Concatenation::Concatenation(const LayerContext& context, const std::vector<AddLayers>& branches)
    : Layer(context) {
  if (branches.size() < 2)
    throw InputError("{}: received {}, expected at least 2", context.where,
                     counted(std::ssize(branches), "branch", "branches"));
  Space joined;
  for (const AddLayers& add : branches) {
    auto branch = std::make_unique<Sequential>(context);
    if (add) add(*branch);
    const Space& part = branch->output();
    if (branches_.empty()) {
      joined = part;
    } else if (!have_one_manifold(part, joined)) {
      throw InputError("{}: its branches give {} and {}, expected all vectors, or all points of one space{}",
                       context.where, branches_.front()->output().description(), part.description(),
                       curvature_hint(part, joined));
    } else {
      joined.dim += part.dim;
      joined.image =
          have_one_size(joined.image, part.image)
              ? ImageShape{part.image.height, part.image.width, joined.image.channels + part.image.channels}
              : ImageShape();
    }
    branches_.push_back(&add_child(std::to_string(branches_.size()), std::move(branch)));
  }
  gives(joined);
}

Tensor Concatenation::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  const Space& joined = output();
  std::vector<Tensor> parts;
  for (Layer* branch : branches_) {
    const Space& own = branch->output();
    Tensor part = own.to_vectors(branch->forward(x, pass));
    if (joined.manifold) part = part * beta_ratio(own.dim, joined.dim);
    if (joined.image) part = reshape(part, {part.size() / own.image.channels, own.image.channels});
    parts.push_back(part);
  }
  return joined.from_vectors(reshape(concatenate(parts, 1), {x.rows(), joined.dim}));
}

void register_branches(Registry& registry) {
  registry.add<LayerKind>(
      "residual", "Adds the output of some layers to their input: x + f(x), or x ⊕ f(x) for points.",
      {layers_option("Layers whose output has the same space as their input, or as that of the shortcut."),
       {"shortcut", type::list(type::component(LayerKind::name)), "[]",
        "Layers for x itself, where f changes its shape."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<Residual>(context, layers_at(options, "layers"),
                                          layers_at(options, "shortcut"));
      });
  registry.add<LayerKind>(
      "concatenate",
      "Joins the outputs of several branches on one input: vectors, the channels of images, or points.",
      {{"branches", type::list(type::component(LayerKind::name)), Option::required,
        "One layer for each branch; sequential groups several."},
       {"input", type::flag(), "false", "Whether the input itself is the first branch."}},
      [](const Options& options, const LayerContext& context) {
        std::vector<AddLayers> branches(options.flag("input") ? 1 : 0);
        for (const Options& layer : options.sections("branches"))
          branches.emplace_back([layer](Sequential& branch) { branch.add(layer); });
        return std::make_unique<Concatenation>(context, branches);
      });
}

}  // namespace horo
