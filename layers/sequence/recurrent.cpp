#include <horo/framework/ops/ops.hpp>
#include <horo/layers/sequence/recurrent.hpp>
#include <horo/layers/sequence/sequences.hpp>

namespace horo {

Recurrent::Recurrent(const LayerContext& context, Index dim, const RecurrentSettings& settings, bool is_gated)
    : TangentLayer(context), space_(input().manifold_or_flat()), dim_(dim), activation_(settings.activation) {
  gives({settings.bidirectional ? 2 * dim : dim, input().manifold});
  forward_ = add_cell("", context, is_gated);
  if (settings.bidirectional) backward_ = add_cell("backward.", context, is_gated);
}

Recurrent::Cell Recurrent::add_cell(const std::string& prefix, const LayerContext& context, bool is_gated) {
  Cell cell;
  for (const char* part : is_gated ? std::vector{"candidate.", "reset.", "update."} : std::vector{""}) {
    const std::string name = prefix + part;
    cell.push_back(
        {add_parameter(name + "state_weight", starting_weights(dim_, context.taking({dim_}))),
         add_parameter(name + "input_weight", starting_weights(dim_, context)),
         add_parameter(name + "bias", space_->from_tangent(Tensor::zeros({dim_}, context.dtype)))});
  }
  return cell;
}

std::vector<Tensor> Recurrent::inputs_to(const Cell& cell, const Tensor& v) const {
  std::vector<Tensor> inputs;
  for (const Affine& part : cell) inputs.push_back(space_->from_tangent(linear(v, part.input_weight)));
  return inputs;
}

Tensor Recurrent::next_state(const Cell& cell, const std::vector<Tensor>& inputs, const Tensor& state) const {
  const auto affine = [&](std::size_t part, const Tensor& of) {
    return space_->add_to_tangent(space_->add_to_tangent(linear(of, cell[part].state_weight), inputs[part]),
                                  cell[part].bias);
  };
  const bool is_gated = cell.size() > 1;
  Tensor candidate = affine(0, is_gated ? sigmoid(affine(1, state)) * state : state);
  if (activation_) candidate = activation_(candidate);
  if (!is_gated) return candidate;
  const Tensor update = sigmoid(affine(2, state));
  const Tensor target = space_->from_tangent(candidate);
  const Tensor towards = space_->has(Ability::gyro_operations)
                             ? space_->add_to_tangent(-state, target)
                             : space_->frame_log(space_->from_tangent(state), target);
  return space_->add_to_tangent(state, space_->from_tangent(update * towards));
}

// The products with the inputs are taken for all steps at once.
Tensor Recurrent::states_of(const Cell& cell, const Tensor& values, const Tensor& mask) const {
  std::vector<std::vector<Tensor>> inputs(values.shape()[1]);
  for (const Tensor& of_part : inputs_to(cell, values)) {
    const std::vector<Tensor> steps = unstack(of_part, 1);
    for (std::size_t t = 0; t < steps.size(); ++t) inputs[t].push_back(steps[t]);
  }
  const std::vector<Tensor> counts = unstack(as_column(mask), 1);
  std::vector<Tensor> states;
  Tensor state = Tensor::zeros({values.shape()[0], dim_}, values.dtype());
  for (std::size_t t = 0; t < inputs.size(); ++t) {
    const Tensor next = next_state(cell, inputs[t], state);
    state = all(counts[t]) ? next : where(counts[t], next, state);
    states.push_back(state);
  }
  return stack(states, 1);
}

Tensor Recurrent::on_vectors(const Tensor& v, const Pass& pass) {
  const Sequences batch(v, pass);
  Tensor states = states_of(forward_, batch.values, batch.mask);
  if (!backward_.empty()) {
    const Tensor backward = flip(states_of(backward_, flip(batch.values, 1), flip(batch.mask, 1)), 1);
    states = concatenate({states, backward}, -1) * beta_ratio(dim_, output().dim);
  }
  return reshape(states, v.shape().with(-1, output().dim));
}

Tensor Recurrent::step(const Tensor& x, const Tensor& state) const {
  return output().from_vectors(
      next_state(forward_, inputs_to(forward_, input().to_vectors(x)), output().to_vectors(state)));
}

void register_recurrent(Registry& registry) {
  const auto add = [&]<class Kind>(std::type_identity<Kind>, const char* name, const std::string& what) {
    registry.add<LayerKind>(name, what + " Sequences of points, or of vectors, to the state after each step.",
                            {dim_option("The dimension of the state; model.dim if not set."),
                             {"activation", type::choice({"tanh", "relu", "none"}), "tanh",
                              "Of the new state, in the tangent space."},
                             {"bidirectional", type::flag(), "false",
                              "Whether a second cell reads backwards, which doubles the output."}},
                            [](const Options& options, const LayerContext& context) {
                              RecurrentSettings settings;
                              settings.bidirectional = options.flag("bidirectional");
                              if (options.text("activation") == "relu") settings.activation = relu;
                              if (options.text("activation") == "none") settings.activation = nullptr;
                              return std::make_unique<Kind>(context, dim_or(options, context.default_dim),
                                                            settings);
                            });
  };
  add(std::type_identity<Rnn>(), "rnn", "A recurrent layer.");
  add(std::type_identity<Gru>(), "gru", "A gated recurrent unit.");
}

}  // namespace horo
