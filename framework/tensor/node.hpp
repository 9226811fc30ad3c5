#pragma once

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
  LostGraph lost_graph = LostGraph::none;
  Tensor dense_grad;
  std::vector<SparseRows> sparse_grads;
};

}  // namespace horo
