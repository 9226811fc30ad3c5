#pragma once

#include <horo/framework/ops/elementwise.hpp>
#include <horo/layers/euclidean/activation.hpp>

namespace horo {

struct RecurrentSettings {
  /// Of the new state, in the tangent space. If empty, there is none.
  Activation::Function activation = static_cast<Tensor (*)(const Tensor&)>(tanh);
  /// Whether a second cell reads each sequence backwards. The two states are β-concatenated, to 2·dim.
  bool bidirectional = false;
};

/// The recurrent layers of Ganea, Bécigneul and Hofmann (2018). They give the state after each step, starting
/// from the origin, and a masked step leaves the state as it is. Plain vectors are taken as points of flat
/// space.
class Recurrent : public TangentLayer {
 public:
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;
  /// For decoding: the forward cell's next state, from inputs [n, input dim] and states [n, dim].
  Tensor step(const Tensor& x, const Tensor& state) const;

 protected:
  Recurrent(const LayerContext& context, Index dim, const RecurrentSettings& settings, bool is_gated);

 private:
  /// (state_weight ⊗ h) ⊕ (input_weight ⊗ x) ⊕ bias.
  struct Affine {
    Tensor state_weight;
    Tensor input_weight;
    Tensor bias;
  };
  /// The candidate, and in a GRU the reset and update gates.
  using Cell = std::vector<Affine>;

  Cell add_cell(const std::string& prefix, const LayerContext& context, bool is_gated);
  /// input_weight ⊗ x for each part of the cell.
  std::vector<Tensor> inputs_to(const Cell& cell, const Tensor& v) const;
  /// States are tangent vectors at the origin.
  Tensor next_state(const Cell& cell, const std::vector<Tensor>& inputs, const Tensor& state) const;
  Tensor states_of(const Cell& cell, const Tensor& values, const Tensor& mask) const;

  ManifoldPtr space_;
  Index dim_;
  Activation::Function activation_;
  Cell forward_;
  Cell backward_;
};

/// h′ = f((W ⊗ h) ⊕ (U ⊗ x) ⊕ b). In flat space it is Elman's RNN.
class Rnn : public Recurrent {
 public:
  Rnn(const LayerContext& context, Index dim, const RecurrentSettings& settings = {})
      : Recurrent(context, dim, settings, false) {}
};

/// In flat space it is the GRU of Cho et al. (2014), but an update gate of 1 takes the new state.
class Gru : public Recurrent {
 public:
  Gru(const LayerContext& context, Index dim, const RecurrentSettings& settings = {})
      : Recurrent(context, dim, settings, true) {}
};

/// Part of `standard_registry`.
void register_recurrent(Registry& registry);

}  // namespace horo
