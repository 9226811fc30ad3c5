#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <horo/framework/autodiff/parameter.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// Other settings for the parameters that a name or a pattern matches. The first group that matches applies.
struct ParameterGroup {
  std::string match;
  /// The rate is this, or else the optimizer's, times the factor.
  std::optional<double> lr = std::nullopt;
  double lr_factor = 1;
  std::optional<double> weight_decay = std::nullopt;
};

/// What every optimizer takes.
struct OptimizerSettings {
  double lr = 1e-3;
  /// Pulls each point towards the origin along its geodesic, in proportion to its distance.
  double weight_decay = 0;
  /// Whether the decay acts on the parameter directly, as in AdamW, and not through the gradient.
  bool decoupled_decay = false;
  /// If above 0, all gradients are scaled together so that their Riemannian norm is at most this.
  double clip = 0;
  /// The rate of a learned ln |c|, or of a c that may change its sign; `lr` if it is 0.
  double curvature_lr = 0;
  std::vector<ParameterGroup> groups = {};

  static std::vector<Option> options(const std::string& default_lr);
  static OptimizerSettings from(const Options& options);
};

/// Steps parameters against their gradients: plain tensors as usual, and points by the exact exponential map,
/// with their momentum transported. A subclass gives the rule for flat space alone. The geometry is handled
/// here, by applying that rule in the orthonormal frame at each point.
///
/// If a gradient is sparse, only its rows and their moments change. Unlike in dense Adam, momentum does
/// not move the other rows.
class Optimizer {
 public:
  virtual ~Optimizer() = default;

  /// Takes one step at the rate lr · rate_factor, and clears the gradients. A gradient that is not finite
  /// throws NumericalError before anything changes.
  void step(double rate_factor = 1);

  const OptimizerSettings& settings() const { return settings_; }
  /// Whether a step is just the rate times the gradient, so that a fused trainer can stand in for it.
  virtual bool is_plain_descent() const { return false; }

  /// Throws if two parameters have one name.
  Archive save() const;
  void load(const Archive& archive);

 protected:
  /// A moment is either a direction, which is transported with its point, or a squared length, which is one
  /// number for each point of a curved space and each of its factors, and one for each element elsewhere.
  struct Moment {
    std::string name;
    bool is_direction;
  };

  /// What a rule must do: with g = gradient_scale·gradient + coupled_decay·position, update the moments, and
  /// set position = keep·position - rate·(the direction that it derives from g).
  struct Update {
    Tensor position;
    Tensor gradient;
    std::vector<Tensor> moments;
    double rate;
    double gradient_scale;
    double coupled_decay;
    double keep;
    /// How many steps this parameter has taken, this one included.
    Index step;
  };

  Optimizer(std::vector<Parameter> parameters, const OptimizerSettings& settings,
            std::vector<Moment> moments);
  /// The rule for flat space, applied in place.
  virtual void descend(const Update& update) const = 0;

 private:
  struct Slot {
    Parameter parameter;
    std::vector<Tensor> moments;
    Index steps = 0;
    double lr = 0;
    double weight_decay = 0;
  };
  struct Pending;

  void assign_groups();
  static Pending take_gradient(Slot& slot);
  bool trains(const Tensor& value) const;
  void set_curvature_gradients(std::vector<Pending>& all) const;
  /// Returns the factor that the gradients still need.
  double check_and_clip(std::vector<Pending>& all) const;
  void move(Pending& pending, double rate_factor, double gradient_scale) const;
  void move_points(const Slot& slot, Update update) const;
  void descend_by_factors(const Manifold& manifold, const Update& update) const;
  void move_curvature(const Manifold& manifold, Update update) const;

  std::vector<Slot> slots_;
  OptimizerSettings settings_;
  std::vector<Moment> moments_;
  /// What StoredPoints::optimizer refers to.
  std::shared_ptr<const void> lifetime_ = std::make_shared<char>();
};

/// `parameters`, and the curvature of `manifold`, or of each of its factors, if it is learned.
std::vector<Parameter> with_curvature(std::vector<Parameter> parameters, const ManifoldPtr& manifold);

/// The registry's kind for what `optimizer.type` names.
struct OptimizerKind {
  static constexpr const char* name = "optimizer";
  using Factory = std::function<std::unique_ptr<Optimizer>(const Options&, std::vector<Parameter>)>;
};

}  // namespace horo
