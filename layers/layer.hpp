#pragma once

#include <functional>
#include <memory>
#include <set>

#include <horo/framework/autodiff/parameter.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/data/image_shape.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/io/archive.hpp>
#include <horo/framework/ops/sparse.hpp>

namespace horo {

/// What the rows between two layers are: plain vectors, or points of a manifold.
struct Space {
  Index dim = 0;
  ManifoldPtr manifold = nullptr;
  /// Set if the vectors are images.
  ImageShape image = {};

  static Space of(const ImageShape& image) { return {image.size(), nullptr, image}; }
  /// For a layer that takes both kinds of rows, and treats vectors as points of flat space.
  ManifoldPtr manifold_or_flat() const { return manifold ? manifold : euclidean(); }
  /// Rows of this space as plain vectors, and back: points go through the tangent space at the origin.
  Tensor to_vectors(const Tensor& rows) const { return manifold ? manifold->to_tangent(rows) : rows; }
  Tensor from_vectors(const Tensor& vectors) const {
    return manifold ? manifold->from_tangent(vectors) : vectors;
  }
  /// "plain vectors of dimension 64".
  std::string description() const;
};

/// How the weights of a network are initialised.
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

  /// The remaining fields are for layers that are built from settings.
  const Registry* registry = nullptr;
  /// For layers that are given no `dim`: model.dim, and the number of classes. 0 if there is none.
  Index default_dim = 0;
  Index classes = 0;
  /// Names the layer in messages.
  std::string where = "a layer";
  Start start = Start::short_rows;
  /// Whether the rows are the nodes of a graph, so that every pass gives `neighbours`.
  bool on_graph = false;
  /// Set if the input's columns are still the pixels of this image, although it is no longer taken as one.
  ImageShape pixels = {};

  /// A copy for a child layer with a different input.
  LayerContext taking(Space other_input) const;
};

/// What differs from one forward pass to the next.
struct Pass {
  /// Given in training, for dropout and the like; null otherwise.
  Random* random = nullptr;
  /// On a graph: [nodes, nodes], the weight of each node in the sum over another's neighbourhood.
  const SparseMatrix* neighbours = nullptr;
  /// If the rows are one shard of a batch: the index of the first row, and the stream that is common to all
  /// shards. `random` is then this shard's own.
  Index first_row = 0;
  Random* common = nullptr;
  /// For layers on sequences: boolean [..., steps], false at padding. If it is undefined, every step counts.
  Tensor mask = {};
  /// The length of the sequences, once their leading axes have been joined; 0 if the rows are no sequences.
  Index steps = 0;

  bool training() const { return random != nullptr; }
  /// With `first_row` and Random::bits_at, it gives a row the same draws however its batch is sharded.
  std::uint64_t batch_seed() const { return (common != nullptr ? common : random)->bits(); }
};

/// A step of a network. Its constructor declares its input and output, and registers its parameters;
/// `forward` is written with differentiable ops and the manifold's interface, so it runs in every geometry.
class Layer {
 public:
  virtual ~Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;

  /// From [..., input dim] to [..., output dim]. `Sequential` joins the leading axes, so a layer inside one
  /// always gets [rows, input dim].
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
  /// Moves its parameters and buffers, so that it runs on that device.
  void to(Device device) const;

 protected:
  /// The output space is the input space until `gives` is called.
  explicit Layer(const LayerContext& context);

  /// These throw, naming the missing map, if the input is of the other kind.
  void takes_vectors() const;
  const Manifold& takes_points() const;
  const ImageShape& takes_images() const;
  /// For a layer that needs more than the generic ops. It also throws if the geometry lacks that ability.
  const Manifold& takes_points(Ability needed) const;
  void gives(Space output) { output_ = std::move(output); }
  /// For a `forward` that needs two axes: calls it on `x` with the leading axes joined, and restores them.
  Tensor forward_as_rows(const Tensor& x, const Pass& pass);

  /// Returns the tensor, tracked. Rows that are marked with a manifold are trained as its points.
  Tensor add_parameter(std::string name, const Tensor& start);
  /// Saves the curvature of a space that the layer has made, and trains it if it is learned.
  void add_curvature(std::string name, const ManifoldPtr& manifold);
  /// State that is saved but not trained.
  Tensor add_buffer(std::string name, const Tensor& start);
  template <class Child>
  Child& add_child(const std::string& name, std::unique_ptr<Child> child) {
    claim(name);
    return static_cast<Child&>(*children_.emplace_back(name, std::move(child)).second);
  }

 private:
  using Members = std::vector<Parameter> Layer::*;
  void claim(const std::string& name);
  Tensor keep(Members members, std::string name, const Tensor& value);
  void collect(const std::string& prefix, Members members, std::vector<Parameter>& found) const;
  std::vector<Parameter> state() const;

  Space input_;
  Space output_;
  /// The image whose pixels the columns of the input are, if there is one.
  ImageShape pixels_;
  std::string where_;
  std::set<std::string> names_;
  std::vector<Parameter> parameters_;
  std::vector<Parameter> buffers_;
  std::vector<std::shared_ptr<StoredPoints>> stored_points_;
  std::vector<std::pair<std::string, std::unique_ptr<Layer>>> children_;
};

/// Calls `forward` on `x` as [rows, width], with the pass that goes with it, and gives the result the leading
/// axes of `x`.
Tensor with_leading_axes_joined(const Tensor& x, const Pass& pass,
                                const std::function<Tensor(const Tensor&, const Pass&)>& forward);

/// A layer whose input and output points are handled as tangent vectors at the origin. Between two such
/// layers, `Sequential` passes the vectors directly, and skips the exp and log maps that would cancel.
class TangentLayer : public Layer {
 public:
  Tensor forward(const Tensor& x, const Pass& pass) final {
    return output().from_vectors(on_vectors(input().to_vectors(x), pass));
  }
  virtual Tensor on_vectors(const Tensor& v, const Pass& pass) = 0;

 protected:
  using Layer::Layer;
};

/// The registry's kind for the items of a layer list.
struct LayerKind {
  static constexpr const char* name = "layer";
  using Factory = std::function<std::unique_ptr<Layer>(const Options&, const LayerContext&)>;
};

/// The usual `dim` option, and its value: the one given, or else `fallback` if that is not 0.
Option dim_option(std::string help = "The output dimension; model.dim if not set.");
Index dim_or(const Options& options, Index fallback);

/// The factor for the tangent vectors of a part of dimension `from` in a point of dimension `to`, which keeps
/// the expected distance from the origin: β-concatenation and β-splitting (Shimizu et al. 2021).
double beta_ratio(Index from, Index to);

/// Starting weights [outputs, inputs] and biases [outputs], as `context.start` says.
Tensor starting_weights(Index outputs, const LayerContext& context);
Tensor starting_bias(Index outputs, const LayerContext& context);

}  // namespace horo
