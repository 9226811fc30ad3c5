// How a tensor accumulates its gradient, dense or by rows.
#include <algorithm>
#include <tuple>

#include <horo/framework/core/error.hpp>
#include <horo/framework/tensor/node.hpp>

namespace horo {
namespace {

Index slice_size(const Tensor& x) { return x.shape().size(1, x.rank()); }

template <class T>
void add_to(T* sum, const T* term, Index count) {
  for (Index i = 0; i < count; ++i) sum[i] += term[i];
}

}  // namespace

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
    gradient = zeros(shape(), dtype());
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
  dispatch(dtype(), [&]<class T>() { add_to(writable_grad().data<T>(), gradient.data<T>(), size()); });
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
  for (const SparseRows& part : node_->sparse_grads) {
    dispatch(dtype(), [&]<class T>() {
      const Index width = slice_size(*this);
      T* sum = writable_grad().data<T>();
      const T* term = part.values.data<T>();
      for (std::size_t i = 0; i < part.rows.size(); ++i)
        add_to(sum + part.rows[i] * width, term + i * width, width);
    });
  }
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
  std::vector<std::tuple<Index, std::size_t, std::size_t>> entries;  // row, part, position in the part
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (std::size_t i = 0; i < parts[part].rows.size(); ++i)
      entries.emplace_back(parts[part].rows[i], part, i);
  }
  std::ranges::sort(entries);

  SparseRows merged;
  for (const auto& [row, part, position] : entries) {
    if (merged.rows.empty() || merged.rows.back() != row) merged.rows.push_back(row);
  }
  merged.values = zeros(shape().with(0, std::ssize(merged.rows)), dtype());
  dispatch(dtype(), [&]<class T>() {
    const Index width = slice_size(*this);
    T* sum = merged.values.data<T>();
    Index target = 0;
    for (const auto& [row, part, position] : entries) {
      if (merged.rows[target] != row) ++target;
      add_to(sum + target * width, parts[part].values.template data<T>() + position * width, width);
    }
  });
  return merged;
}

}  // namespace horo
