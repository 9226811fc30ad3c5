#pragma once

#include <functional>
#include <memory>
#include <set>

#include <horo/framework/autodiff/parameter.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/data/archive.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// What the rows between two layers are: plain vectors, or points of a manifold.
struct Space {
  Index dim = 0;
  ManifoldPtr manifold = nullptr;

  /// "plain vectors of dimension 64".
  std::string description() const;
};

/// How the weights of a network start.
enum class Start : std::uint8_t {
  /// No layer lengthens a row, so that points start away from the boundary. Biases are zero.
  short_rows,
  /// Weights and biases are within 1 / √inputs, as in PyTorch. A wide layer on a few inputs needs this.
  fan_in
};

/// What a layer is built with.
struct LayerContext {
  Space input;
  /// The experiment's geometry.
  ManifoldPtr manifold;
  DType dtype = DType::float32;
  /// For starting values.
  Random* random = nullptr;

  /// The rest serves layers that are built from settings.
  const Registry* registry = nullptr;
  /// For layers that are given no `dim`: model.dim, and the number of classes. 0 if there is none.
  Index default_dim = 0;
  Index classes = 0;
  /// Names the layer in messages.
  std::string where = "a layer";
  Start start = Start::short_rows;
};

/// What differs from one forward pass to the next.
struct Pass {
  /// Given in training, for dropout and the like; null otherwise.
  Random* random = nullptr;

  bool training() const { return random != nullptr; }
};

/// A step of a network. Its constructor says what it takes and gives, and registers its parameters; `forward`
/// is written with differentiable ops and the manifold's interface, so it runs in every geometry.
class Layer {
 public:
  virtual ~Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;

  /// From [rows, input dim] to [rows, output dim].
  virtual Tensor forward(const Tensor& x, const Pass& pass) = 0;
  /// Whether the outputs are unbounded and can serve as class scores.
  virtual bool gives_scores() const { return false; }
  /// Whether the inputs are whole numbers that name items, and so have no gradient.
  virtual bool takes_item_numbers() const { return false; }

  const Space& input() const { return input_; }
  const Space& output() const { return output_; }

  /// Its own and its children's, with `prefix` before each name.
  std::vector<Parameter> parameters(const std::string& prefix = "") const;
  /// Parameters and buffers.
  Archive save() const;
  void load(const Archive& archive) const;

 protected:
  /// Until it says otherwise, a layer gives what it takes.
  explicit Layer(const LayerContext& context);

  /// These throw, naming the missing map, if the input is of the other kind.
  void takes_vectors() const;
  const Manifold& takes_points() const;
  void gives(Space output) { output_ = std::move(output); }

  /// Returns the tensor, tracked. Rows that a manifold made are trained as its points.
  Tensor add_parameter(std::string name, const Tensor& start);
  /// State that is saved but not trained.
  Tensor add_buffer(std::string name, const Tensor& start);
  Layer& add_child(std::string name, std::unique_ptr<Layer> child);

 private:
  enum class Buffers : std::uint8_t { without, with };
  void claim(const std::string& name);
  void collect(const std::string& prefix, Buffers buffers, std::vector<Parameter>& found) const;

  Space input_;
  Space output_;
  std::string where_;
  std::set<std::string> names_;
  std::vector<Parameter> parameters_;
  std::vector<Parameter> buffers_;
  std::vector<std::pair<std::string, std::unique_ptr<Layer>>> children_;
};

/// The registry's kind for the items of a layer list.
struct LayerKind {
  static constexpr const char* name = "layer";
  using Factory = std::function<std::unique_ptr<Layer>(const Options&, const LayerContext&)>;
};

/// The usual `dim` option, and its value: the one given, or else `fallback` if that is not 0.
Option dim_option(std::string help = "The output dimension; model.dim if not set.");
Index dim_or(const Options& options, Index fallback);

/// Starting weights [outputs, inputs] and biases [outputs], as `context.start` says.
Tensor starting_weights(Index outputs, const LayerContext& context);
Tensor starting_bias(Index outputs, const LayerContext& context);

}  // namespace horo
