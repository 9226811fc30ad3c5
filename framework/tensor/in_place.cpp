#include <algorithm>

#include <horo/framework/tensor/in_place.hpp>
#include <horo/framework/tensor/kernels.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo::kernels {
namespace {

template <class T>
void scatter_on_gpu(Launch& on, bool adds, T* table, std::span<const Index> rows, const T* values,
                    Index width) {
  using Entry = typename ScatterRows<T>::Entry;
  std::vector<Entry> entries(rows.size());
  for (Index i = 0; i < std::ssize(rows); ++i) entries[i] = {rows[i], i};
  std::ranges::stable_sort(entries, {}, &Entry::row);
  on.items(std::ssize(rows) * width,
           ScatterRows<T>{table, values, on.read(entries), std::ssize(rows), width, adds});
}

}  // namespace

void add_to(const Tensor& sum, const Tensor& term) {
  Launch on(device_for(sum, term));
  dispatch(sum.dtype(), [&]<class T>() {
    const AddTo<T> add{on.update<T>(sum), on.read<T>(term)};
    if (!on.on_cpu()) return on.items(sum.size(), add);
    for (Index i = 0, size = sum.size(); i < size; ++i) add(i);
  });
}

void scatter(Scatter how, const Tensor& table, std::span<const Index> rows, const Tensor& values) {
  const Index width = table.shape().size(1, table.rank());
  Launch on(device_for(table, values));
  dispatch_all(table.dtype(), [&]<class T>() {
    T* whole = on.update<T>(table);
    const T* part = on.read<T>(values);
    if (!on.on_cpu()) return scatter_on_gpu(on, how == Scatter::add, whole, rows, part, width);
    for (const Index row : rows) {
      T* out = whole + row * width;
      how == Scatter::add ? std::transform(part, part + width, out, out, std::plus{})
                          : std::copy_n(part, width, out);
      part += width;
    }
  });
}

bool defer_check(const Tensor& x, double above, double below) {
  if (!is_in_step()) return false;
  Launch on(Device::cuda);
  dispatch(x.dtype(), [&]<class T>() {
    on.items(x.size(), CheckRange<T>{on.read<T>(x), above, below, step_failures()});
  });
  return true;
}

}  // namespace horo::kernels
