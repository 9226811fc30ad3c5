#include <algorithm>
#include <cmath>

#include <horo/framework/autodiff/gradient_check.hpp>
#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/geometry_check.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>
#include <horo/framework/geometry/layer_scope.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/layer_check.hpp>

namespace horo {
namespace {

// One geometry and one kind of input. Each check returns a remark, or throws if it fails.
class LayerTrial {
 public:
  LayerTrial(const LayerMaker& make, ManifoldPtr manifold, std::string_view kind, Index dim)
      : make_(make),
        manifold_(std::move(manifold)),
        input_(kind == "images" ? Space::of(image) : Space{dim, kind == "points" ? manifold_ : nullptr}),
        layer_(build(DType::float64, 0)) {
    // Parameters often start at zero, where many mistakes would not show.
    for (const Parameter& parameter : layer_->parameters()) {
      const Tensor& value = parameter.value;
      const Tensor nudge = Tensor::uniform(value.shape(), -0.1, 0.1, random_, value.dtype());
      const ManifoldPtr& space = value.manifold();
      value.assign(space ? space->frame_exp(value, nudge) : value + nudge);
    }
  }

  std::string gradients_at_origin() {
    const Tensor rows = rows_at(0.1);
    for (Index i = 0; i < rows.width(); ++i) rows.set(i, 0);
    return gradients(rows, true);
  }
  std::string gradients_inside() { return gradients(rows_at(1), false); }
  std::string gradients_near_boundary() { return gradients(rows_at(far()), false); }

  std::string outputs() {
    for (const double radius : {0.0, 1.0, far()}) {
      for (const bool is_training : {false, true}) output_of(*layer_, rows_at(radius), is_training);
    }
    return layer_->output().description();
  }

  std::string in_float32() {
    const Archive state = layer_->save();
    const std::unique_ptr<Layer> narrow = build(DType::float32, 0);
    Archive narrow_state = narrow->save();
    for (const auto& [name, value] : state.tensors())
      narrow_state.put(name, cast(value, narrow_state.tensor(name).dtype()));
    narrow->load(narrow_state);
    const Tensor rows = rows_at(1);
    const Tensor narrow_rows = cast(rows, DType::float32);
    std::string remark =
        require_agreement(output_of(*narrow, narrow_rows, false), output_of(*layer_, rows, false), 1e-4,
                          "outputs", "those in float64");
    const std::vector<Tensor> wanted = gradients_of(*layer_, rows);
    const std::vector<Tensor> found = gradients_of(*narrow, narrow_rows);
    for (std::size_t i = 0; i < wanted.size(); ++i)
      require_agreement(found[i], wanted[i], 1e-3, "gradients", "those in float64");
    return remark;
  }

  std::string save_and_load() {
    const Tensor rows = rows_at(1);
    output_of(*layer_, rows, true);  // running estimates must be saved too
    const std::unique_ptr<Layer> copy = build(DType::float64, 1);
    copy->load(layer_->save());
    require_agreement(output_of(*copy, rows, false), output_of(*layer_, rows, false), 0, "outputs",
                      "those before saving; all state must go through add_parameter or add_buffer");
    return counted(std::ssize(layer_->parameters()), "parameter tensor");
  }

 private:
  // In the ball, 6.8 is 99.3% of the way to the boundary. Much further out, finite
  // differences are too inaccurate.
  double far() const { return std::min(6.8, 0.4 * manifold_->max_radius(DType::float64)); }

  static constexpr ImageShape image{5, 4, 2};
  static constexpr Index batch = 6;

  // A path, with uneven weights so that a missing transpose shows.
  static SparseMatrix path_graph() {
    std::vector<SparseMatrix::Entry> entries;
    for (Index node = 0; node < batch; ++node) {
      entries.push_back({node, node, 0.5});
      if (node > 0) entries.insert(entries.end(), {{node, node - 1, 0.3}, {node - 1, node, 0.2}});
    }
    return {batch, batch, entries};
  }

  std::unique_ptr<Layer> build(DType dtype, std::uint64_t seed) {
    random_ = Random(seed, "layer check");
    const LayerScope scope;
    return make_({.input = input_,
                  .manifold = manifold_,
                  .dtype = dtype,
                  .random = &random_,
                  .default_dim = 4,
                  .classes = 3,
                  .where = "the layer",
                  .on_graph = true});
  }

  Tensor rows_at(double radius) {
    const Tensor rows = Tensor::normal({batch, input_.dim}, 1, random_, DType::float64);
    if (layer_->takes_item_numbers()) return rows * 0;
    const Tensor lengths = Tensor::uniform({rows.rows(), 1}, 0.9 * radius, radius, random_, DType::float64);
    return rows / norm(rows, Axis::keep) * lengths;
  }

  // Points go in and come out as tangent vectors, in which a step is the same length everywhere.
  Tensor output_of(Layer& layer, const Tensor& rows, bool is_training) const {
    Random same_draws(0);
    const LayerScope scope;
    const Tensor output =
        layer.forward(input_.from_vectors(rows), {.random = is_training ? &same_draws : nullptr,
                                                  .neighbours = &graph_,
                                                  .mask = mask_,
                                                  .steps = mask_.width()});
    const Space& declared = layer.output();
    if (output.shape() != Shape{rows.rows(), declared.dim} || output.dtype() != rows.dtype()) {
      throw Error("received {} {}, expected {} [{}, {}] as the layer declares", name_of(output.dtype()),
                  to_string(output.shape()), name_of(rows.dtype()), rows.rows(), declared.dim);
    }
    if ((output.manifold() == nullptr) != (declared.manifold == nullptr)) {
      throw Error("received {}, expected {} as the layer declares",
                  Space{declared.dim, output.manifold()}.description(), declared.description());
    }
    if (!std::isfinite(largest_magnitude(output))) throw Error("received an output that is not finite");
    return declared.to_vectors(output);
  }

  // For the input and each parameter.
  std::vector<Tensor> gradients_of(Layer& layer, const Tensor& rows) const {
    std::vector<Tensor> leaves{rows.clone().track(!layer.takes_item_numbers())};
    for (const Parameter& parameter : layer.parameters()) leaves.push_back(parameter.value);
    for (const Tensor& leaf : leaves) leaf.clear_grad();
    Tape tape;
    const Tensor loss = sum(sin(output_of(layer, leaves.front(), false)));
    if (loss.tracked()) tape.backward(loss);
    for (Tensor& leaf : leaves) leaf = leaf.grad().clone();
    return leaves;
  }

  static std::string require_agreement(const Tensor& got, const Tensor& want, double tolerance,
                                       std::string_view what, std::string_view with) {
    const double error =
        largest_magnitude(cast(got, want.dtype()) - want) / std::max(1.0, largest_magnitude(want));
    if (!(error <= tolerance)) throw Error("the {} differ by {:.1e} from {}", what, error, with);
    return fmt::format("error {:.0e}", error);
  }

  std::string gradients(const Tensor& rows, bool allows_kinks) {
    std::vector<Parameter> named = layer_->parameters();
    if (!layer_->takes_item_numbers()) named.push_back({"the input", rows});
    for (const Parameter& curvature : curvatures_of(manifold_)) {
      if (curvature.value.tracked())
        named.push_back({"the curvature; use curvature(), not c()", curvature.value});
    }
    std::vector<Tensor> inputs;
    inputs.reserve(named.size());
    for (const Parameter& input : named) inputs.push_back(input.value);

    double worst_error = 0;
    Index kinks = 0;
    for (const bool is_training : {true, false}) {
      // The best step depends on the layer, but a wrong gradient is wrong at every step.
      GradientCheck best;
      for (const double step : {1e-6, 1e-5, 1e-7}) {
        best = check_gradient([&] { return output_of(*layer_, rows, is_training); }, inputs,
                              {step, 1e-5, allows_kinks});
        if (best.passed) break;
      }
      if (!best.passed)
        throw Error("for {}: {}", named[best.worst_input].name,
                    best.message.substr(best.message.find("element")));
      worst_error = std::max(worst_error, best.worst_error);
      kinks = std::max(kinks, best.kinks);
    }
    return fmt::format("error {:.0e}{}", worst_error,
                       kinks > 0 ? fmt::format(", apart from {}", counted(kinks, "kink")) : "");
  }

  const LayerMaker& make_;
  const SparseMatrix graph_ = path_graph();
  // To a layer for sequences, the rows are two of them, and the second is padded.
  const Tensor mask_{{2, batch / 2}, {1, 1, 1, 1, 1, 0}, DType::boolean};
  Random random_{0};
  ManifoldPtr manifold_;
  Space input_;
  std::unique_ptr<Layer> layer_;
};

void run_trial(LayerTrial& trial, const std::string& setting, LayerCheck& result) {
  for (const auto& [name, check] : {std::pair{"outputs", &LayerTrial::outputs},
                                    {"gradients at the origin", &LayerTrial::gradients_at_origin},
                                    {"gradients inside", &LayerTrial::gradients_inside},
                                    {"gradients near the boundary", &LayerTrial::gradients_near_boundary},
                                    {"float32", &LayerTrial::in_float32},
                                    {"save and load", &LayerTrial::save_and_load}}) {
    LayerCheck::Finding finding{setting, name, true, ""};
    try {
      finding.detail = (trial.*check)();
    } catch (const std::exception& error) {
      // A layer may meet the geometry only when it first runs.
      if (dynamic_cast<const MissingAbility*>(&error) != nullptr && check == &LayerTrial::outputs) throw;
      finding.passed = false;
      finding.detail = error.what();
    }
    result.findings.push_back(std::move(finding));
  }
}

LayerCheck check_in_each_geometry(const LayerMaker& make, const Registry& given, Index input_dim) {
  const Registry registry = with_default_geometries(given);
  LayerCheck result;
  std::string refusals;
  for (const std::string& geometry : registry.names(GeometryKind::name)) {
    if (geometry == searched_geometry) continue;
    const std::size_t findings_before = result.findings.size();
    refusals.clear();
    for (const std::string_view kind : {"vectors", "points", "images"}) {
      // To most layers, images are just vectors.
      if (kind == "images" && result.findings.size() > findings_before) break;
      try {
        LayerTrial trial(make, geometry_to_check(registry, Config::scalar(geometry)), kind, input_dim);
        run_trial(trial, fmt::format("{}, {}", geometry, kind), result);
      } catch (const InputError& refusal) {
        refusals += fmt::format("{}on {}, {}", refusals.empty() ? "" : "; ", kind, refusal.what());
      }
    }
    if (result.findings.size() > findings_before) continue;
    result.findings.push_back({geometry, "not checked, as the layer refuses it", true, refusals});
    result.refused_geometries.emplace_back(geometry);
  }
  if (result.refused_geometries.size() == result.findings.size())
    throw InputError("the layer cannot be built for inputs of dimension {}: {}", input_dim, refusals);
  return result;
}

}  // namespace

bool LayerCheck::passed() const { return std::ranges::all_of(findings, &Finding::passed); }

std::string LayerCheck::failures() const {
  std::string text;
  for (const Finding& finding : findings) {
    if (!finding.passed) text += fmt::format("{}: {}: {}\n", finding.setting, finding.check, finding.detail);
  }
  return text;
}

LayerCheck check_layer(const LayerMaker& make, Index input_dim) {
  return check_in_each_geometry(make, {}, input_dim);
}

LayerCheck check_layer(const Registry& registry, const std::string& layer, Index input_dim) {
  return check_layer(registry, registry.parse<LayerKind>(layer), input_dim);
}

LayerCheck check_layer(const Registry& registry, const Options& layer, Index input_dim) {
  return check_in_each_geometry(
      [&](LayerContext context) {
        context.registry = &registry;
        return registry.make<LayerKind>(layer, context);
      },
      registry, input_dim);
}

}  // namespace horo
