#pragma once

#include <functional>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Rows of numbers that are handed out in dense batches, whether or not they are stored so. Copies share the
/// numbers.
class FeatureMatrix {
 public:
  using Gather = std::function<Tensor(std::span<const Index> rows)>;

  FeatureMatrix(const Tensor& dense);
  FeatureMatrix(Index rows, Index width, Gather gather)
      : rows_(rows), width_(width), gather_(std::move(gather)) {}

  Index rows() const { return rows_; }
  Index width() const { return width_; }
  /// A new tensor of these rows.
  Tensor gather(std::span<const Index> rows) const { return gather_(rows); }
  /// The same rows, without making them yet.
  FeatureMatrix subset(std::vector<Index> rows) const;
  /// Calls visit(values, row) with the numbers of each of `rows` in turn, as a span of floats or doubles.
  template <class Visit>
  void for_each_row(std::span<const Index> rows, const Visit& visit) const {
    constexpr Index batch_elements = 1 << 16;
    const DeviceScope on_cpu(Device::cpu);
    const std::size_t batch_rows = divide_up(batch_elements, width_ + 1);
    for (std::size_t first = 0; first < rows.size(); first += batch_rows) {
      const Tensor batch = gather(rows.subspan(first, std::min(batch_rows, rows.size() - first)));
      dispatch(batch.dtype(), [&]<class T>() {
        for (Index i = 0; i < batch.rows(); ++i)
          visit(std::span<const T>(batch.data<const T>() + i * width_, width_), rows[first + i]);
      });
    }
  }

 private:
  Index rows_;
  Index width_;
  Gather gather_;
};

}  // namespace horo
