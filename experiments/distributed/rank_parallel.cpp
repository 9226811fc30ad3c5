#include <map>

#include <horo/experiments/distributed/rank_parallel.hpp>

namespace horo {
double RankParallel::total(double number) {
  const Tensor sum = Tensor::scalar(number);
  ranks_.sum(sum);
  return sum.item();
}

void RankParallel::sum_gradients() {
  // A parameter may have a gradient on only some ranks. The sum is sparse if all of those are.
  const Tensor ranks_with = Tensor::zeros({std::ssize(parameters_), 2}, DType::float64);
  for (Index i = 0; i < ranks_with.rows(); ++i) {
    const Tensor& value = parameters_[i].value;
    if (value.has_grad()) ranks_with.set(2 * i + (value.has_sparse_grad() ? 1 : 0), 1);
  }
  ranks_.sum(ranks_with);
  std::map<DType, std::vector<Tensor>> dense;
  for (Index i = 0; i < ranks_with.rows(); ++i) {
    const Tensor& value = parameters_[i].value;
    if (ranks_with.at(2 * i) > 0) {
      dense[value.dtype()].push_back(value);
    } else if (ranks_with.at(2 * i + 1) > 0) {
      const std::vector<SparseRows> parts = exchange(value.sparse_grad());
      value.clear_grad();
      for (const SparseRows& part : parts) value.add_grad(part);
    }
  }
  for (const auto& [dtype, values] : dense) sum_dense(values);
}

// Packed into one message, since each message costs a network latency.
void RankParallel::sum_dense(const std::vector<Tensor>& values) {
  Index size = 0;
  for (const Tensor& value : values) size += value.size();
  const Tensor packed = Tensor::empty({size}, values.front().dtype());
  auto next = packed.bytes().begin();
  for (const Tensor& value : values) next = std::ranges::copy(value.grad().bytes(), next).out;
  ranks_.sum(packed);
  next = packed.bytes().begin();
  for (const Tensor& value : values) {
    value.clear_grad();
    const Tensor sum = Tensor::empty(value.shape(), value.dtype());
    next = std::ranges::copy_n(next, std::ssize(sum.bytes()), sum.bytes().begin()).in;
    value.add_grad(sum);
  }
}

std::vector<SparseRows> RankParallel::exchange(const SparseRows& own) {
  const Shape& shape = own.values.shape();
  const std::size_t bytes_per_row = sizeof(Index) + shape.size(1, shape.rank()) * size_of(own.values.dtype());
  std::string message;
  for (const auto bytes : {std::as_bytes(std::span(own.rows)), std::as_bytes(own.values.bytes())})
    message.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::vector<SparseRows> parts;
  for (const std::string& received : ranks_.gather(message)) {
    std::vector<Index> rows(received.size() / bytes_per_row);
    const Tensor values = Tensor::empty(shape.with(0, std::ssize(rows)), own.values.dtype());
    const auto bytes = std::as_bytes(std::span(received));
    std::ranges::copy(bytes.first(rows.size() * sizeof(Index)),
                      std::as_writable_bytes(std::span(rows)).begin());
    std::ranges::copy(bytes.last(values.bytes().size()), values.bytes().begin());
    parts.push_back({std::move(rows), values});
  }
  return parts;
}

}  // namespace horo
