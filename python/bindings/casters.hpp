#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <horo/framework/data/frame.hpp>

namespace nanobind::detail {

/// A Tensor is a NumPy array, and the two share their numbers.
template <>
struct type_caster<horo::Tensor> {
  NB_TYPE_CASTER(horo::Tensor, const_name("numpy.ndarray"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept try {
    using Array = ndarray<ro, c_contig, device::cpu>;
    const auto array = std::make_shared<Array>();
    if (!try_cast(source, *array, false)) return false;
    horo::Shape shape;
    for (std::size_t axis = 0; axis < array->ndim(); ++axis)
      shape = shape.appended(static_cast<horo::Index>(array->shape(axis)));
    for (const horo::DType type : {horo::DType::float32, horo::DType::float64, horo::DType::int64}) {
      // Horo never writes to its input.
      if (array->dtype() == numpy_type(type))
        value = horo::Tensor::from_blob(const_cast<void*>(array->data()), shape, type, array);
    }
    return value.defined();
  } catch (const std::exception&) {
    return false;
  }

  static handle from_cpp(const horo::Tensor& tensor, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    auto* held = new horo::Tensor(tensor.detach().on(nullptr));
    const capsule owner(held, [](void* own) noexcept { delete static_cast<horo::Tensor*>(own); });
    const std::vector<std::size_t> shape(held->shape().begin(), held->shape().end());
    return ndarray<numpy>(held->bytes().data(), shape.size(), shape.data(), owner, nullptr,
                          numpy_type(held->dtype()))
        .cast()
        .release();
  }

 private:
  static dlpack::dtype numpy_type(horo::DType type) {
    return horo::dispatch_all(type, []<class T>() { return dtype<T>(); });
  }
};

/// A Frame is a list of the names of its rows, and a list of each column's name and cells.
template <>
struct type_caster<horo::Frame> {
  using Parts = std::pair<std::vector<std::string>, std::vector<std::pair<std::string, horo::Frame::Cells>>>;
  NB_TYPE_CASTER(horo::Frame, make_caster<Parts>::Name)

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    Parts parts;
    if (!try_cast(source, parts)) return false;
    value.row_names = std::move(parts.first);
    for (auto& [name, cells] : parts.second) value.columns.push_back({std::move(name), std::move(cells)});
    return true;
  }

  static handle from_cpp(const horo::Frame& frame, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    list columns;
    for (const horo::Frame::Column& column : frame.columns)
      columns.append(nanobind::make_tuple(column.name, column.cells));
    return nanobind::make_tuple(frame.row_names, columns).release();
  }
};

}  // namespace nanobind::detail
