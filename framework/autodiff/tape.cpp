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
  saved_.reserve(4 * usual_length);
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
                std::string_view op, bool is_differentiable) {
  if (output.tracked()) {
    throw InputError("record: received an output that is already tracked, expected a new tensor or a view()");
  }
  Entry& entry =
      entries_.emplace_back(Entry{output.track(), std::move(backward), std::string(op),
                                  Tensor::LostGraph::none, saves_values, is_differentiable, saved_.size()});
  for (const Tensor& input : inputs) {
    if (!input.defined()) continue;
    entry.lost_graph_of_input = std::max(entry.lost_graph_of_input, input.node_->lost_graph);
    saved_.push_back({input, input.node_->buffer->version()});
  }
  saved_.push_back({output, output.node_->buffer->version()});
}

std::span<const Tape::Saved> Tape::saved_by(std::size_t entry) const {
  const std::size_t end = entry + 1 < entries_.size() ? entries_[entry + 1].first_saved : saved_.size();
  return std::span(saved_).first(end).subspan(entries_[entry].first_saved);
}

void Tape::require_valid(std::size_t index) const {
  const Entry& entry = entries_[index];
  if (entry.lost_graph_of_input != Tensor::LostGraph::none) {
    throw InputError("backward: {} received {}; detach() makes it a constant", entry.op,
                     entry.lost_graph_of_input == Tensor::LostGraph::gradient
                         ? "a gradient without a graph, expected one from grad(..., Tape::create_graph)"
                         : "a value whose graph was freed by an earlier backward or with its tape, expected "
                           "one that is computed again");
  }
  if (!entry.saves_values) return;
  for (const auto& [value, version] : saved_by(index)) {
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

Tensor Tape::gradient_of_loss(const Tensor& loss) {
  if (loss.size() != 1) {
    throw InputError("backward: received a loss of shape {}, expected one number; take its sum or mean",
                     to_string(loss.shape()));
  }
  return Tensor::full(loss.shape(), 1, loss.dtype());
}

void Tape::require_recorded(const Tensor& output) {
  if (output.tracked()) return;
  if (output.node().lost_graph == Tensor::LostGraph::freed) {
    throw InputError(
        "backward: received a value whose graph was freed by an earlier backward or with its tape, "
        "expected one that is computed again; Tape::retain_graph keeps the graph");
  }
  throw InputError(
      "backward: received a value that came from no tracked tensor while the tape was recording");
}

void Tape::run_backward(std::size_t index) {
  const Entry& entry = entries_[index];
  if (!entry.output.has_grad()) return;
  require_valid(index);
  entry.backward(entry.output.shared_grad());
  entry.output.clear_grad();
}

void Tape::backward(const Tensor& loss) { backward(loss, gradient_of_loss(loss)); }
void Tape::backward(const Tensor& loss, RetainGraph retain) {
  backward(loss, gradient_of_loss(loss), retain);
}

void Tape::backward(const Tensor& output, const Tensor& output_grad) {
  require_recorded(output);
  const PauseTape pause;
  const GradientSink::Scope to_tensors(nullptr);
  labels_.clear();
  output.add_grad(output_grad);
  // Each entry is dropped as soon as it has run, so that the rest of the pass can reuse its buffers.
  for (; !entries_.empty(); free_last_entry()) run_backward(entries_.size() - 1);
}

void Tape::backward(const Tensor& output, const Tensor& output_grad, RetainGraph /*retain*/) {
  require_recorded(output);
  const PauseTape pause;
  const GradientSink::Scope to_tensors(nullptr);
  output.add_grad(output_grad);
  for (std::size_t index = entries_.size(); index-- > 0;) run_backward(index);
}

void backward_through(const std::function<Tensor()>& composed, const Tensor& grad) {
  if (GradientSink::current() == nullptr || Tape::current() == nullptr)
    throw InputError(
        "backward_through: received a call outside grad(..., Tape::create_graph), expected one from a "
        "backward rule there");
  GradientSink::current()->backward_through(composed, grad);
}

PauseTape::PauseTape() : paused_(std::exchange(recording_tape, nullptr)) {}
PauseTape::~PauseTape() { recording_tape = paused_; }

}  // namespace horo
