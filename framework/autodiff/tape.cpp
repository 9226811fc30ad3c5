#include <utility>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/tensor/node.hpp>

namespace horo {
namespace {

thread_local Tape* recording_tape = nullptr;

}  // namespace

Tape::Tape() : outer_(std::exchange(recording_tape, this)) {
  constexpr std::size_t usual_length = 32;
  entries_.reserve(usual_length);
  saved_.reserve(2 * usual_length);
}

Tape::~Tape() {
  while (!entries_.empty()) free_last_entry();
  recording_tape = outer_;
}

Tape* Tape::current() { return recording_tape; }

bool Tape::is_needed_for(const std::vector<Tensor>& inputs) {
  return std::ranges::any_of(inputs, [](const Tensor& input) {
    return input.defined() && (input.node_->tracked || input.node_->lost_graph != Tensor::LostGraph::none);
  });
}

void Tape::push(const Tensor& output, Backward backward, const std::vector<Tensor>& inputs, bool saves_values,
                std::string_view op) {
  if (output.tracked()) {
    throw InputError("record: received an output that is already tracked, expected a new tensor or a view()");
  }
  Entry& entry = entries_.emplace_back(
      Entry{output.track(), std::move(backward), std::string(op), Tensor::LostGraph::none, saved_.size()});
  for (const Tensor& input : inputs) {
    if (!input.defined()) continue;
    entry.lost_graph_of_input = std::max(entry.lost_graph_of_input, input.node_->lost_graph);
    if (saves_values) saved_.push_back({input, input.node_->buffer->version()});
  }
  if (saves_values) saved_.push_back({output, output.node_->buffer->version()});
}

void Tape::require_valid_last_entry() const {
  const Entry& entry = entries_.back();
  if (entry.lost_graph_of_input != Tensor::LostGraph::none) {
    throw InputError("backward: {} received {}; detach() makes it a constant", entry.op,
                     entry.lost_graph_of_input == Tensor::LostGraph::gradient
                         ? "a gradient, which has no derivative of its own"
                         : "a value whose graph was freed by an earlier backward or with its tape, expected "
                           "one that is computed again");
  }
  for (const auto& [value, version] : std::span(saved_).subspan(entry.first_saved)) {
    if (value.node_->buffer->version() == version) continue;
    throw InputError(
        "backward: a tensor of shape {} was changed after {} used it, expected it to stay the same until "
        "backward; give the op a clone()",
        to_string(value.shape()), entry.op);
  }
}

void Tape::free_last_entry() {
  const Entry& entry = entries_.back();
  entry.output.clear_grad();
  entry.output.track(false).node_->lost_graph = Tensor::LostGraph::freed;
  saved_.resize(entry.first_saved);
  entries_.pop_back();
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
  for (; !entries_.empty(); free_last_entry()) {
    const Entry& entry = entries_.back();
    if (!entry.output.has_grad()) continue;
    require_valid_last_entry();
    entry.backward(entry.output.shared_grad());
  }
}

PauseTape::PauseTape() : paused_(std::exchange(recording_tape, nullptr)) {}
PauseTape::~PauseTape() { recording_tape = paused_; }

}  // namespace horo
