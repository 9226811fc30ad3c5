#pragma once

#include <functional>
#include <utility>

#include <horo/framework/tensor/buffer.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

// Internal: what the handles of one tensor share.
struct Tensor::Node {
  Shape shape;
  Index size = 0;
  DType dtype = DType::float64;
  std::shared_ptr<Buffer> buffer;

  bool tracked = false;
  bool frozen = false;
  LostGraph lost_graph = LostGraph::none;
  Tensor dense_grad;
  std::vector<SparseRows> sparse_grads;
};

// Internal: while one is current on a thread, `add_grad` hands gradients to it, and leaves the tensors alone.
class GradientSink {
 public:
  static GradientSink*& current();

  virtual void add(const Tensor& to, const Tensor& gradient) = 0;
  virtual void add(const Tensor& to, SparseRows gradient) = 0;
  /// Records `composed`, and backpropagates `gradient` through its ops alone.
  virtual void backward_through(const std::function<Tensor()>& composed, const Tensor& gradient) = 0;

  // Makes a sink, or none, current while it exists.
  class Scope {
   public:
    explicit Scope(GradientSink* sink) : outer_(std::exchange(current(), sink)) {}
    ~Scope() { current() = outer_; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    GradientSink* outer_;
  };

 protected:
  ~GradientSink() = default;
};

}  // namespace horo
