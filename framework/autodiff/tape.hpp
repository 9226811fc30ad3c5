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

  void push(const Tensor& output, Backward backward);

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
  };
  std::vector<Entry> entries_;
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
Tensor record(Tensor output, const std::vector<Tensor>& inputs, Backward&& backward) {
  Tape* tape = Tape::current();
  if (tape != nullptr && std::ranges::any_of(inputs, &Tensor::tracked)) {
    tape->push(output, std::forward<Backward>(backward));
  }
  return output;
}

}  // namespace horo
