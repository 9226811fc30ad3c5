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

  /// Whether an op on these must be recorded.
  static bool is_needed_for(const std::vector<Tensor>& inputs);
  /// `saves_values` says whether `backward` reads the numbers of the inputs or the output.
  void push(const Tensor& output, Backward backward, const std::vector<Tensor>& inputs = {},
            bool saves_values = true, std::string_view op = "an op");

  /// Names an intermediate value, so that a failure can be traced to it. `name` must outlive the tape.
  void label(const std::string& name, const Tensor& value) { labels_.push_back({&name, value}); }

  struct Label {
    const std::string* name;
    Tensor value;
  };
  const std::vector<Label>& labels() const { return labels_; }

 private:
  struct Entry {
    Tensor output;
    Backward backward;
    std::string op;
    Tensor::LostGraph lost_graph_of_input;
    /// Its tensors in `saved_` start here.
    std::size_t first_saved;
  };
  struct Saved {
    Tensor value;
    std::uint64_t version;
  };

  void require_valid_last_entry() const;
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

/// Makes a computed `output` differentiable: the one entry point for built-in and custom ops.
///
///     return record(y, {x}, [x, y](const Tensor& grad) { x.add_grad(grad * y); });
template <class Backward>
Tensor record(Tensor output, const std::vector<Tensor>& inputs, Backward&& backward,
              std::string_view op = __builtin_FUNCTION()) {
  if (Tape* tape = Tape::current(); tape != nullptr && Tape::is_needed_for(inputs))
    tape->push(output, std::forward<Backward>(backward), inputs, true, op);
  return output;
}

/// The same for a linear op. Its backward rule reads no values, so the inputs may be changed afterwards.
template <class Backward>
Tensor record_linear(Tensor output, const std::vector<Tensor>& inputs, Backward&& backward,
                     std::string_view op = __builtin_FUNCTION()) {
  if (Tape* tape = Tape::current(); tape != nullptr && Tape::is_needed_for(inputs))
    tape->push(output, std::forward<Backward>(backward), inputs, false, op);
  return output;
}

}  // namespace horo
