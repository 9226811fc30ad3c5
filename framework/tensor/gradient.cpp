// How a tensor accumulates its gradient, dense or by rows.
#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/tensor/in_place.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/framework/tensor/node.hpp>

namespace horo {

GradientSink*& GradientSink::current() {
  thread_local GradientSink* sink = nullptr;
  return sink;
}

Tensor Tensor::track(bool tracked) const {
  if (tracked && !is_floating(dtype())) refuse_dtype("track", dtype());
  node().tracked = tracked;
  node_->frozen = node_->frozen && !tracked;
  node_->lost_graph = LostGraph::none;
  return *this;
}

void Tensor::freeze() const {
  track(false).clear_grad();
  node_->frozen = true;
}

bool Tensor::frozen() const { return node().frozen; }
bool Tensor::tracked() const { return node_ && node_->tracked; }
bool Tensor::has_grad() const { return node().dense_grad.defined() || !node_->sparse_grads.empty(); }
bool Tensor::has_sparse_grad() const { return has_grad() && !node_->dense_grad.defined(); }

void Tensor::clear_grad() const {
  node().dense_grad = {};
  node_->sparse_grads.clear();
}

const Tensor& Tensor::writable_grad() const {
  Tensor& gradient = node().dense_grad;
  if (!gradient.defined()) {
    gradient = kernels::full_on(kernels::device_for(*this), shape(), 0, dtype());
  } else if (gradient.node_.use_count() > 1 || gradient.node_->buffer.use_count() > 1) {
    gradient = gradient.clone();
  }
  return gradient;
}

void Tensor::add_grad(Tensor gradient) const {
  if (!tracked()) return;
  require_alike("a tensor and its gradient", *this, gradient);
  if (GradientSink* sink = GradientSink::current()) return sink->add(*this, gradient);
  if (!node_->dense_grad.defined()) {
    // The first gradient is kept, not copied; writable_grad copies it later if it is still shared.
    if (gradient.node_->lost_graph == LostGraph::gradient) gradient = gradient.clone();
    gradient.manifold_ = nullptr;
    node_->dense_grad = std::move(gradient);
    return;
  }
  kernels::add_to(writable_grad(), gradient);
}

void Tensor::add_grad(SparseRows gradient) const {
  if (!tracked()) return;
  require_same_dtype("a tensor and its gradient", *this, gradient.values);
  const auto outside = [count = shape()[0]](Index row) { return row < 0 || row >= count; };
  if (gradient.values.shape() != shape().with(0, std::ssize(gradient.rows)) ||
      std::ranges::any_of(gradient.rows, outside)) {
    throw InputError("received a gradient of shape {} for {} rows, expected rows of a tensor of shape {}",
                     to_string(gradient.values.shape()), gradient.rows.size(), to_string(shape()));
  }
  if (GradientSink* sink = GradientSink::current()) return sink->add(*this, std::move(gradient));
  node_->sparse_grads.push_back(std::move(gradient));
}

const Tensor& Tensor::shared_grad() const {
  for (const SparseRows& part : node_->sparse_grads)
    kernels::scatter(kernels::Scatter::add, writable_grad(), part.rows, part.values);
  node_->sparse_grads.clear();
  return node_->dense_grad;
}

Tensor Tensor::grad() const {
  // A gradient that has been handed out before is this tensor's own already.
  const Tensor gradient = !has_grad()                                              ? zeros(shape(), dtype())
                          : shared_grad().node_->lost_graph == LostGraph::gradient ? node_->dense_grad
                                                                                   : writable_grad();
  gradient.node_->lost_graph = LostGraph::gradient;
  return gradient;
}

SparseRows Tensor::sparse_grad() const {
  if (node().dense_grad.defined()) return {indices(shape()[0]), grad()};
  const std::vector<SparseRows>& parts = node_->sparse_grads;
  std::vector<std::pair<Index, Index>> entries;  // a row, and its position among those of all parts
  for (const SparseRows& part : parts) {
    for (const Index row : part.rows) entries.emplace_back(row, std::ssize(entries));
  }
  std::ranges::sort(entries);

  SparseRows merged;
  std::vector<Index> targets(entries.size());
  for (const auto& [row, position] : entries) {
    if (merged.rows.empty() || merged.rows.back() != row) merged.rows.push_back(row);
    targets[position] = std::ssize(merged.rows) - 1;
  }
  merged.values =
      kernels::full_on(kernels::device_for(*this), shape().with(0, std::ssize(merged.rows)), 0, dtype());
  std::span<const Index> rest = targets;
  for (const SparseRows& part : parts) {
    kernels::scatter(kernels::Scatter::add, merged.values, rest.first(part.rows.size()), part.values);
    rest = rest.subspan(part.rows.size());
  }
  return merged;
}

}  // namespace horo
