#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/memory.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/device/queue.hpp>
#include <horo/framework/tensor/in_place.hpp>
#include <horo/framework/tensor/kernels.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/framework/tensor/node.hpp>

namespace horo {
namespace {

template <class T>
T element_of(double value) {
  if constexpr (std::is_integral_v<T>) {
    const bool fits = std::is_same_v<T, bool> ? value == 0 || value == 1
                                              : value == std::trunc(value) && std::abs(value) < 0x1p63;
    if (!fits) {
      throw InputError("received {} for a tensor of {}, expected {}; cast() converts", value,
                       name_of(dtype_of<T>), std::is_same_v<T, bool> ? "0 or 1" : "a whole number");
    }
  }
  return static_cast<T>(value);
}

template <class Next>
Tensor generated(const Shape& shape, DType dtype, const Next& next) {
  Tensor result = Tensor::empty(shape, dtype);
  dispatch_all(dtype, [&]<class T>() {
    for (T& value : result.values<T>()) value = element_of<T>(next());
  });
  return result;
}

// Apart from the checks, so that those are small enough to be inlined.
[[noreturn, gnu::noinline]] void refuse_undefined() {
  throw InputError("received an undefined tensor, expected one with values");
}

[[noreturn, gnu::noinline]] void refuse_other_dtype(DType given, DType expected) {
  throw InputError("received {}, expected {}", name_of(given), name_of(expected));
}

void require_flat_index(const Tensor& x, Index index) {
  if (index < 0 || index >= x.size()) {
    throw InputError("received index {} in a tensor of shape {}, expected 0 to {}", index,
                     to_string(x.shape()), x.size() - 1);
  }
}

}  // namespace

Tensor::Tensor(const Shape& shape, const std::vector<double>& values, DType dtype) {
  if (std::ssize(values) != shape.size()) {
    throw InputError("received {} values for a tensor of shape {}, expected {}", values.size(),
                     to_string(shape), shape.size());
  }
  auto value = values.begin();
  *this = generated(shape, dtype, [&] { return *value++; });
}

Tensor Tensor::empty(const Shape& shape, DType dtype) { return empty(shape, dtype, Device::cpu); }

Tensor Tensor::empty(const Shape& shape, DType dtype, Device device) {
  // Checked first, because Linux would overcommit the memory and kill the process once it was used.
  constexpr Index always_fits = Index{1} << 20;
  const Index size = shape.size();
  // No GPU has the last of these sizes, and the count of its bytes could overflow.
  if (size > (device == Device::cpu ? always_fits : Index{1} << 40))
    require_memory(fmt::format("a tensor of shape {}", to_string(shape)),
                   static_cast<double>(size) * static_cast<double>(size_of(dtype)));
  Tensor result;
  result.node_ = std::make_shared<Node>();
  result.node_->shape = shape;
  result.node_->size = size;
  result.node_->dtype = dtype;
  result.node_->buffer = std::make_shared<Buffer>(size * size_of(dtype), device);
  return result;
}

Tensor Tensor::from_blob(void* data, const Shape& shape, DType dtype, std::shared_ptr<const void> owner) {
  if (!owner) throw InputError("from_blob: received no owner, expected one that keeps the numbers alive");
  Tensor result;
  result.node_ = std::make_shared<Node>();
  result.node_->shape = shape;
  result.node_->size = shape.size();
  result.node_->dtype = dtype;
  result.node_->buffer = std::make_shared<Buffer>(data, shape.size() * size_of(dtype), std::move(owner));
  return result;
}

Tensor kernels::full_on(Device device, const Shape& shape, double value, DType dtype) {
  const bool is_small =
      device == Device::cpu || shape.size() <= static_cast<Index>(small_tensor_bytes / size_of(dtype));
  Tensor result = Tensor::empty(shape, dtype, is_small ? Device::cpu : device);
  dispatch_all(dtype, [&]<class T>() {
    if (is_small) {
      std::ranges::fill(result.values<T>(), element_of<T>(value));
    } else {
      Launch on(device);
      on.items(result.size(), Fill<T>{on.write<T>(result), element_of<T>(value)});
    }
  });
  return result;
}

Tensor Tensor::full(const Shape& shape, double value, DType dtype) {
  return kernels::full_on(is_floating(dtype) ? current_device() : Device::cpu, shape, value, dtype);
}

Tensor Tensor::identity(Index size, DType dtype) {
  Tensor result = kernels::full_on(Device::cpu, {size, size}, 0, dtype);
  for (Index i = 0; i < size; ++i) result.set(i * size + i, 1);
  return result;
}

Tensor Tensor::of_indices(std::span<const Index> values) {
  Tensor result = empty({std::ssize(values)}, DType::int64);
  std::ranges::copy(values, result.data<Index>());
  return result;
}

Tensor Tensor::arange(Index count) {
  Tensor result = empty({count}, DType::int64);
  std::iota(result.data<Index>(), result.data<Index>() + count, Index{0});
  return result;
}

Tensor Tensor::uniform(const Shape& shape, double low, double high, Random& random, DType dtype) {
  return generated(shape, dtype, [&] { return random.uniform(low, high); });
}

Tensor Tensor::normal(const Shape& shape, double deviation, Random& random, DType dtype) {
  return generated(shape, dtype, [&] { return deviation * random.normal(); });
}

Tensor::Node& Tensor::node() const {
  if (!node_) refuse_undefined();
  return *node_;
}

const Shape& Tensor::shape() const { return node().shape; }
DType Tensor::dtype() const { return node().dtype; }
Index Tensor::size() const { return node().size; }

Device Tensor::device() const { return node().buffer->device(); }
void Tensor::move_to(Device device) const { node().buffer->move_to(device); }
bool Tensor::shares_storage_with(const Tensor& other) const { return node().buffer == other.node().buffer; }

Buffer& Tensor::checked_buffer(DType expected) const {
  if (dtype() != expected) refuse_other_dtype(dtype(), expected);
  return *node_->buffer;
}

void* Tensor::checked_data(DType expected, bool may_write) const {
  return checked_buffer(expected).on_host(may_write ? Buffer::Access::update : Buffer::Access::read);
}

std::span<std::byte> Tensor::bytes() const {
  return {static_cast<std::byte*>(checked_data(dtype(), true)), size() * size_of(dtype())};
}

double Tensor::item() const {
  if (size() != 1) throw InputError("item: received shape {}, expected one element", to_string(shape()));
  return at(0);
}

double Tensor::at(Index index) const {
  require_flat_index(*this, index);
  return dispatch_all(dtype(), [&]<class T>() { return static_cast<double>(data<const T>()[index]); });
}

void Tensor::set(Index index, double value) const {
  require_flat_index(*this, index);
  dispatch_all(dtype(), [&]<class T>() { data<T>()[index] = element_of<T>(value); });
  mark_changed();
}

void Tensor::mark_changed() const { node().buffer->mark_changed(); }

std::vector<double> Tensor::to_vector() const {
  return dispatch_all(
      dtype(), [&]<class T>() { return std::vector<double>(data<const T>(), data<const T>() + size()); });
}

std::vector<Index> Tensor::to_indices() const { return {data<const Index>(), data<const Index>() + size()}; }

Tensor Tensor::clone() const {
  const Tensor copy = empty(shape(), dtype(), device());
  copy.assign(*this);
  return copy.on(manifold_);
}

Tensor Tensor::detach() const { return view(shape()).on(manifold_); }

Tensor Tensor::view(const Shape& shape) const {
  if (shape.size() != size()) {
    throw InputError("reshape: received shape {} for a tensor of shape {}, expected {} elements",
                     to_string(shape), to_string(this->shape()), size());
  }
  Tensor result;
  result.node_ = std::make_shared<Node>();
  result.node_->shape = shape;
  result.node_->size = size();
  result.node_->dtype = dtype();
  result.node_->buffer = node_->buffer;
  return result;
}

void Tensor::assign(const Tensor& source) const {
  require_alike("assign", *this, source);
  using enum Buffer::Access;
  const std::size_t bytes = size() * size_of(dtype());
  if (source.device() == Device::cpu || (device() == Device::cpu && current_device() == Device::cpu)) {
    const auto* from = static_cast<const std::byte*>(source.node_->buffer->on_host(read));
    std::copy_n(from, bytes, static_cast<std::byte*>(node_->buffer->on_host(overwrite)));
  } else {
    kernels::Queue& queue = kernels::Queue::get();
    const std::scoped_lock lock(queue.mutex);
    const void* from = source.node_->buffer->on_device(read);
    queue.copy(node_->buffer->on_device(overwrite), from, bytes);
  }
  mark_changed();
}

Tensor Tensor::on(ManifoldPtr manifold) const {
  Tensor result;
  result.node_ = node_;
  result.manifold_ = std::move(manifold);
  return result;
}

void require_memory(std::string_view what, double bytes) {
  const auto in_use = static_cast<double>(Buffer::bytes_in_use());
  if (const auto limit = static_cast<double>(memory_limit()); in_use + bytes > limit) {
    throw InputError(
        "{} needs {} of memory beside the {} in use, expected at most {} in all; try a smaller model, batch "
        "or data set",
        what, bytes_text(bytes), bytes_text(in_use), bytes_text(limit));
  }
}

void refuse_dtype(std::string_view op, DType dtype) {
  throw InputError("{}: received {}, expected float32 or float64; cast() converts", op, name_of(dtype));
}

void require_same_dtype(std::string_view op, const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype()) {
    throw InputError("{}: received {} and {}, expected one element type; cast() converts", op,
                     name_of(a.dtype()), name_of(b.dtype()));
  }
}

void require_alike(std::string_view op, const Tensor& a, const Tensor& b) {
  require_same_dtype(op, a, b);
  if (a.shape() != b.shape()) {
    throw InputError("{}: received shapes {} and {}, expected the same shape", op, to_string(a.shape()),
                     to_string(b.shape()));
  }
}

double largest_magnitude(const Tensor& x) {
  return dispatch(x.dtype(), [&]<class T>() -> double {
    if (x.device() != Device::cpu) {
      kernels::Launch on(x.device());
      std::array<double, 1> found{};
      on.items(x.size(), kernels::FindLargestMagnitude<T>{on.read<T>(x), on.update(found)});
      on.finish();
      return found[0];
    }
    // Without the sign, a float's bits sort as its value does, with NaN last, and an integer
    // maximum vectorises well.
    using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    std::atomic<Bits> largest = 0;
    // Each thread reads the part that it has most likely just written.
    parallel_evenly(x.size(), elements_per_task, [&, values = x.data<const T>()](Index begin, Index end) {
      Bits own = 0;
      for (Index i = begin; i < end; ++i)
        own = std::max<Bits>(own, std::bit_cast<Bits>(values[i]) & std::numeric_limits<Bits>::max());
      for (Bits seen = 0; seen < own && !largest.compare_exchange_weak(seen, own);) {
      }
    });
    return std::bit_cast<T>(largest.load());
  });
}

}  // namespace horo
