#include <optional>
#include <unordered_map>
#include <unordered_set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/derivatives.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/tensor/node.hpp>

namespace horo {

// A backward pass that keeps the gradients to itself, and adds them up with recorded ops.
class GradientPass final : GradientSink {
 public:
  using Tensors = std::vector<Tensor>;

  static Tensors of_loss(const Tensor& loss, const Tensors& inputs, bool creates_graph) {
    return GradientPass(inputs, creates_graph).run({loss}, {Tape::gradient_of_loss(loss)});
  }

  GradientPass(Tensors inputs, bool creates_graph)
      : inputs_(std::move(inputs)), creates_graph_(creates_graph) {
    if (tape_ == nullptr)
      throw InputError("grad: received a call without a tape, expected the one that recorded the output");
    for (const Tensor& input : inputs_) {
      if (!input.tracked())
        throw InputError(
            "grad: received an input of shape {} that is not tracked, expected track() before it is used",
            to_string(input.shape()));
      wanted_.insert(input.node_.get());
    }
  }

  Tensors run(const Tensors& outputs, const Tensors& output_grads) {
    if (outputs.size() != output_grads.size())
      throw InputError("grad: received {} outputs and {} gradients, expected one for each", outputs.size(),
                       output_grads.size());
    const std::vector<Step> steps = steps_from_inputs();
    const Scope to_this(this);
    std::optional<PauseTape> pause;
    if (!creates_graph_) pause.emplace();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      Tape::require_recorded(outputs[i]);
      if (creates_graph_ && output_grads[i].node().lost_graph != Tensor::LostGraph::none)
        throw InputError(
            "grad: received an upstream gradient without its graph, expected a recorded one; detach() makes "
            "it a constant");
      outputs[i].add_grad(output_grads[i]);
    }
    for (std::size_t i = steps.size(); i-- > 0;) run_step(steps[i]);
    Tensors gradients;
    for (const Tensor& input : inputs_) gradients.push_back(result_for(input));
    return gradients;
  }

 private:
  using Key = const Tensor::Node*;
  struct Step {
    const Tape* tape;
    std::size_t entry;
  };
  struct Total {
    // Keeps the key from being reused.
    Tensor owner;
    Tensor dense;
    std::vector<Index> rows;
    Tensors values_of_rows;
  };

  // The entries whose outputs depend on an input, in order. A value without its graph may have done so too.
  std::vector<Step> steps_from_inputs() const {
    std::vector<const Tape*> tapes;
    for (const Tape* tape = tape_; tape != nullptr; tape = tape->outer_) tapes.insert(tapes.begin(), tape);
    std::unordered_set<Key> reached = wanted_;
    const auto is_reached = [&](const Tape::Saved& saved) {
      return reached.contains(saved.value.node_.get());
    };
    std::vector<Step> steps;
    for (const Tape* tape : tapes) {
      for (std::size_t i = 0; i < tape->entries_.size(); ++i) {
        const auto saved = tape->saved_by(i);
        const Tape::Entry& entry = tape->entries_[i];
        // A user's rule may add to tensors that its op did not list, and `backward` would pass that on.
        const bool may_use_others = !entry.is_differentiable && (!creates_graph_ || saved.size() == 1);
        if (entry.lost_graph_of_input == Tensor::LostGraph::none && !may_use_others &&
            std::ranges::none_of(saved.first(saved.size() - 1), is_reached))
          continue;
        reached.insert(saved.back().value.node_.get());
        steps.push_back({tape, i});
      }
    }
    return steps;
  }

  void run_step(const Step& step) {
    // A copy, since recording may move the entries.
    const Tape::Entry entry = step.tape->entries_[step.entry];
    const Tensor gradient = total_of(entry.output);
    if (!gradient.defined()) return;
    step.tape->require_valid(step.entry);
    if (creates_graph_ && !entry.is_differentiable) {
      throw InputError(
          "grad: received a graph through {}, which has no second derivative, expected ops whose backward is "
          "differentiable()",
          entry.op);
    }
    if (!wanted_.contains(entry.output.node_.get())) totals_.erase(entry.output.node_.get());
    entry.backward(gradient);
  }

  Total& total_for(const Tensor& x) {
    Total& total = totals_[x.node_.get()];
    total.owner = x;
    return total;
  }

  void add(const Tensor& to, const Tensor& gradient) override {
    Tensor& total = total_for(to).dense;
    total = total.defined() ? total + gradient : gradient.on(nullptr);
  }

  void add(const Tensor& to, SparseRows gradient) override {
    Total& total = total_for(to);
    total.rows.insert(total.rows.end(), gradient.rows.begin(), gradient.rows.end());
    total.values_of_rows.push_back(gradient.values);
  }

  void backward_through(const std::function<Tensor()>& composed, const Tensor& gradient) override {
    const std::size_t first = tape_->entries_.size();
    const Tensor output = composed();
    const std::size_t end = tape_->entries_.size();
    output.add_grad(gradient);
    for (std::size_t entry = end; entry-- > first;) run_step({tape_, entry});
  }

  // Undefined if no gradient has reached `x`.
  Tensor total_of(const Tensor& x) {
    const auto found = totals_.find(x.node_.get());
    if (found == totals_.end()) return {};
    Total& total = found->second;
    if (!total.values_of_rows.empty()) {
      add(x, sum_rows(concatenate(std::exchange(total.values_of_rows, {}), 0), std::exchange(total.rows, {}),
                      x.shape()[0]));
    }
    return total.dense;
  }

  Tensor result_for(const Tensor& input) {
    Tensor total = total_of(input);
    if (creates_graph_ && total.tracked()) return total;
    Tensor own = total.defined() ? total.clone() : Tensor::zeros(input.shape(), input.dtype());
    // A constant gradient is recorded too, so that its derivative is zero and not an error.
    if (creates_graph_) return record_linear(own, {input}, differentiable([](const Tensor&) {}));
    own.node_->lost_graph = Tensor::LostGraph::gradient;
    return own;
  }

  Tape* tape_ = Tape::current();
  Tensors inputs_;
  bool creates_graph_;
  std::unordered_set<Key> wanted_;
  std::unordered_map<Key, Total> totals_;
};

std::vector<Tensor> grad(const Tensor& output, const std::vector<Tensor>& inputs) {
  return GradientPass::of_loss(output, inputs, false);
}

std::vector<Tensor> grad(const Tensor& output, const std::vector<Tensor>& inputs,
                         Tape::CreateGraph /*create*/) {
  return GradientPass::of_loss(output, inputs, true);
}

std::vector<Tensor> grad(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                         const std::vector<Tensor>& output_grads) {
  return GradientPass(inputs, false).run(outputs, output_grads);
}

std::vector<Tensor> grad(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                         const std::vector<Tensor>& output_grads, Tape::CreateGraph /*create*/) {
  return GradientPass(inputs, true).run(outputs, output_grads);
}

}  // namespace horo
