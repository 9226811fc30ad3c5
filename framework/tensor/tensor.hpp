#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <horo/framework/core/device.hpp>
#include <horo/framework/tensor/dtype.hpp>
#include <horo/framework/tensor/shape.hpp>

namespace horo {

namespace kernels {
class Launch;
}

class Buffer;
class Manifold;
class Random;
struct SparseRows;
using ManifoldPtr = std::shared_ptr<const Manifold>;

/// A handle to contiguous, row-major numbers. Copies of a handle share the numbers and their gradient.
class Tensor {
 public:
  /// No tensor; `defined()` is false.
  Tensor() = default;
  /// Copies `values`, in row-major order. An int64 or boolean tensor refuses values that it cannot hold.
  Tensor(const Shape& shape, const std::vector<double>& values, DType dtype = DType::float64);

  /// With its values not yet set.
  static Tensor empty(const Shape& shape, DType dtype);
  static Tensor empty(const Shape& shape, DType dtype, Device device);
  /// Uses the row-major numbers at `data` without a copy, and holds `owner` for as long as it does.
  static Tensor from_blob(void* data, const Shape& shape, DType dtype, std::shared_ptr<const void> owner);
  static Tensor full(const Shape& shape, double value, DType dtype);
  static Tensor zeros(const Shape& shape, DType dtype) { return full(shape, 0, dtype); }
  static Tensor scalar(double value, DType dtype = DType::float64) { return full({}, value, dtype); }
  static Tensor identity(Index size, DType dtype);
  /// An int64 vector of these values, and one of 0 ... count - 1.
  static Tensor of_indices(std::span<const Index> values);
  static Tensor arange(Index count);
  static Tensor uniform(const Shape& shape, double low, double high, Random& random, DType dtype);
  static Tensor normal(const Shape& shape, double deviation, Random& random, DType dtype);

  bool defined() const { return node_ != nullptr; }
  const Shape& shape() const;
  DType dtype() const;
  int rank() const { return shape().rank(); }
  /// The number of elements.
  Index size() const;
  /// The size of the last axis, and the number of rows of that width.
  Index width() const { return shape()[-1]; }
  Index rows() const { return shape().size(0, shape().axis_index(-1)); }

  /// The GPU if an op has computed it there, or it has been moved there.
  Device device() const;
  /// A differentiable copy on that device, or the tensor itself if it is there already.
  Tensor to(Device target) const;
  /// Moves the numbers themselves, for every handle to them.
  void move_to(Device device) const;
  bool shares_storage_with(const Tensor& other) const;

  /// The numbers themselves; T must match `dtype()`. After writing to them, call `mark_changed`. Those of a
  /// tensor on the GPU are copied to the host, and unless T is const, back again for its next op there.
  template <class T>
  T* data() const {
    return static_cast<T*>(checked_data(dtype_of<std::remove_const_t<T>>, !std::is_const_v<T>));
  }
  template <class T>
  std::span<T> values() const {
    return {data<T>(), static_cast<std::size_t>(size())};
  }
  std::span<std::byte> bytes() const;
  /// Tells the tape that the numbers have changed, as `set` and `assign` do.
  void mark_changed() const;

  /// The value of a tensor with one element.
  double item() const;
  /// One element, by its flat index in row-major order.
  double at(Index index) const;
  void set(Index index, double value) const;
  std::vector<double> to_vector() const;
  /// The elements of an int64 tensor.
  std::vector<Index> to_indices() const;

  /// A copy of the numbers, outside the tape.
  Tensor clone() const;
  /// The same numbers, outside the tape.
  Tensor detach() const;
  /// The same numbers in another shape, outside the tape. `reshape` is the differentiable form.
  Tensor view(const Shape& shape) const;
  /// Overwrites the numbers with those of a tensor of the same shape and type.
  void assign(const Tensor& source) const;

  /// The manifold that the rows are points of; null for plain vectors.
  const ManifoldPtr& manifold() const { return manifold_; }
  /// The same tensor, marked as points of `manifold`, unchecked. Null removes the mark.
  Tensor on(ManifoldPtr manifold) const;

  /// Asks the tape for this tensor's gradient, and returns the tensor.
  Tensor track(bool tracked = true) const;
  bool tracked() const;
  /// Stops training a parameter. It is no longer tracked, and its layer's running estimates stay as they are.
  void freeze() const;
  bool frozen() const;
  bool has_grad() const;
  /// The gradient accumulated so far; zeros if there is none. Writing to it changes this gradient alone.
  Tensor grad() const;
  /// Whether all of the gradient came from row gathers, so that `sparse_grad` can give it cheaply.
  bool has_sparse_grad() const;
  /// The rows that have a gradient, each once and in ascending order.
  SparseRows sparse_grad() const;
  void clear_grad() const;
  /// For backward rules: adds to the gradient. Does nothing to a tensor that is not tracked.
  void add_grad(Tensor gradient) const;
  void add_grad(SparseRows gradient) const;

 private:
  friend class Tape;
  friend class GradientPass;
  friend class kernels::Launch;
  struct Node;
  /// Why no gradient can pass through an untracked tensor that is no constant either.
  enum class LostGraph : std::uint8_t { none, freed, gradient };

  Node& node() const;
  Buffer& checked_buffer(DType expected) const;
  void* checked_data(DType expected, bool may_write) const;
  /// The dense gradient, made safe to write to.
  const Tensor& writable_grad() const;
  /// The whole gradient, which may share its numbers with those of other tensors.
  const Tensor& shared_grad() const;

  std::shared_ptr<Node> node_;
  ManifoldPtr manifold_;
};

/// Some slices along the first axis of a larger tensor: `values[i]` belongs at `rows[i]`.
struct SparseRows {
  std::vector<Index> rows;
  Tensor values;
};

/// Throws, naming `what`, unless this many more bytes fit in memory beside the tensors that exist.
void require_memory(std::string_view what, double bytes);
/// Throws, naming `op`, unless the two have one element type.
void require_same_dtype(std::string_view op, const Tensor& a, const Tensor& b);
/// Throws, naming `op`, unless the two have one shape and one element type.
void require_alike(std::string_view op, const Tensor& a, const Tensor& b);

/// The largest absolute value; NaN if any value is.
double largest_magnitude(const Tensor& x);

}  // namespace horo
