#include <utility>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>

namespace horo {
namespace {

thread_local Tape* recording_tape = nullptr;

}  // namespace

Tape::Tape() : outer_(std::exchange(recording_tape, this)) {
  constexpr std::size_t usual_length = 32;
  entries_.reserve(usual_length);
}

Tape::~Tape() { recording_tape = outer_; }

Tape* Tape::current() { return recording_tape; }

void Tape::push(const Tensor& output, Backward backward) {
  if (output.tracked()) {
    throw InputError("record: received an output that is already tracked, expected a new tensor or a view()");
  }
  entries_.push_back({output.track(), std::move(backward)});
}

void Tape::backward(const Tensor& loss) {
  if (loss.size() != 1) {
    throw InputError("backward: received a loss of shape {}, expected one number; take its sum or mean",
                     to_string(loss.shape()));
  }
  backward(loss, Tensor::full(loss.shape(), 1, loss.dtype()));
}

void Tape::backward(const Tensor& output, const Tensor& output_grad) {
  if (!output.tracked()) {
    throw InputError(
        "backward: received a value that came from no tracked tensor while the tape was recording");
  }
  const PauseTape pause;
  labels_.clear();
  output.add_grad(output_grad);
  // Each entry is dropped as soon as it has run, so that the rest of the pass can reuse its buffers.
  for (; !entries_.empty(); entries_.pop_back()) {
    const Entry& entry = entries_.back();
    if (entry.output.has_grad()) entry.backward(entry.output.grad());
    entry.output.clear_grad();
    entry.output.track(false);
  }
}

PauseTape::PauseTape() : paused_(std::exchange(recording_tape, nullptr)) {}
PauseTape::~PauseTape() { recording_tape = paused_; }

}  // namespace horo
