#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Records the ops that this thread runs on tracked tensors while it exists. No tape means no recording.
///
///     Tape tape;
///     tape.backward(sum(x * x));  // x.grad() is now 2x
///
/// `backward` throws where the gradient would be wrong: at a value whose graph has been freed, at a gradient,
/// and at a tensor that was changed after an op saved it. `detach` makes the first two constants.
class Tape {
 public:
  /// Given the gradient of an op's output, adds the gradients of its inputs to them.
  using Backward = std::function<void(const Tensor& grad)>;

  /// Arguments of `backward` and of `grad`.
  static constexpr struct RetainGraph {
  } retain_graph{};
  static constexpr struct CreateGraph {
  } create_graph{};

  Tape();
  ~Tape();
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  /// The tape that is recording on this thread, or null.
  static Tape* current();

  /// Adds the gradient of a one-element `loss` to every tracked tensor that it came from. Empties the tape.
  void backward(const Tensor& loss);
  /// The same for any output, given its upstream gradient.
  void backward(const Tensor& output, const Tensor& output_grad);
  /// The same, but the tape stays as it is, so that another loss can use its values.
  void backward(const Tensor& loss, RetainGraph retain);
  void backward(const Tensor& output, const Tensor& output_grad, RetainGraph retain);

  /// Whether an op on these must be recorded.
  static bool is_needed_for(const std::vector<Tensor>& inputs);
  /// `saves_values` says whether `backward` reads the numbers of the inputs or the output.
  void push(const Tensor& output, Backward backward, const std::vector<Tensor>& inputs = {},
            bool saves_values = true, std::string_view op = "an op", bool is_differentiable = false);

  /// Names an intermediate value, so that a failure can be traced to it. `name` must outlive the tape.
  void label(const std::string& name, const Tensor& value) { labels_.push_back({&name, value}); }

  struct Label {
    const std::string* name;
    Tensor value;
  };
  const std::vector<Label>& labels() const { return labels_; }

 private:
  friend class GradientPass;

  struct Entry {
    Tensor output;
    Backward backward;
    std::string op;
    Tensor::LostGraph lost_graph_of_input;
    bool saves_values;
    bool is_differentiable;
    /// Its inputs and then its output are in `saved_`, from here.
    std::size_t first_saved;
  };
  struct Saved {
    Tensor value;
    std::uint64_t version;
  };

  static Tensor gradient_of_loss(const Tensor& loss);
  static void require_recorded(const Tensor& output);
  std::span<const Saved> saved_by(std::size_t entry) const;
  void require_valid(std::size_t index) const;
  void run_backward(std::size_t index);
  void free_last_entry();

  std::vector<Entry> entries_;
  std::vector<Saved> saved_;
  std::vector<Label> labels_;
  Tape* outer_;
};

/// Stops recording on this thread while it exists.
class PauseTape {
 public:
  PauseTape();
  ~PauseTape();
  PauseTape(const PauseTape&) = delete;
  PauseTape& operator=(const PauseTape&) = delete;

 private:
  Tape* paused_;
};

/// A backward rule that can be differentiated again; see `differentiable`.
template <class Rule>
struct DifferentiableRule : Rule {};
template <class Rule>
inline constexpr bool is_differentiable_rule = false;
template <class Rule>
inline constexpr bool is_differentiable_rule<DifferentiableRule<Rule>> = true;

/// Declares that a backward rule is written with recorded ops alone, on the gradient, the op's inputs and its
/// output. Without this, the op refuses second derivatives.
///
///     return record(y, {x}, differentiable([x, y](const Tensor& grad) { x.add_grad(grad * y); }));
template <class Rule>
DifferentiableRule<Rule> differentiable(Rule rule) {
  return {std::move(rule)};
}

/// For a backward rule that runs while a graph is created: backpropagates `grad` through `composed()`.
void backward_through(const std::function<Tensor()>& composed, const Tensor& grad);

/// The same declaration for a fused op. Its second derivatives come from `composed()`, which computes the
/// output again by ordinary ops.
template <class Composed, class Rule>
auto differentiable_as(Composed composed, Rule rule) {
  return differentiable([plain = std::move(composed), fused = std::move(rule)](const Tensor& grad) {
    Tape::current() == nullptr ? fused(grad) : backward_through(plain, grad);
  });
}

/// Makes a computed `output` differentiable: the one entry point for built-in and custom ops.
///
///     return record(y, {x}, [x, y](const Tensor& grad) { x.add_grad(grad * y); });
template <class Backward>
Tensor record(Tensor output, const std::vector<Tensor>& inputs, Backward&& backward,
              std::string_view op = __builtin_FUNCTION()) {
  if (Tape* tape = Tape::current(); tape != nullptr && Tape::is_needed_for(inputs))
    tape->push(output, std::forward<Backward>(backward), inputs, true, op,
               is_differentiable_rule<std::decay_t<Backward>>);
  return output;
}

/// The same for a linear op. Its backward rule reads no values, so the inputs may be changed afterwards.
template <class Backward>
Tensor record_linear(Tensor output, const std::vector<Tensor>& inputs, Backward&& backward,
                     std::string_view op = __builtin_FUNCTION()) {
  if (Tape* tape = Tape::current(); tape != nullptr && Tape::is_needed_for(inputs))
    tape->push(output, std::forward<Backward>(backward), inputs, false, op,
               is_differentiable_rule<std::decay_t<Backward>>);
  return output;
}

}  // namespace horo
