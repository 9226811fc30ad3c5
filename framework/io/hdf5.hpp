#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <horo/framework/io/input_stream.hpp>

namespace horo {

bool is_hdf5(std::string_view start);

/// A group or a dataset of an HDF5 file. While any exists, other threads wait to open such a file.
class Hdf5Object {
 public:
  /// A copy is in memory, and can be changed.
  enum class Access : std::uint8_t { read, copy };
  /// The root group.
  explicit Hdf5Object(InputStream& in, Access access = Access::read);

  /// "cells.h5ad: obs/batch".
  std::string where() const;
  bool is_group() const;
  /// The names in a group. `at` takes one, or a path of them, and throws if there is no such object.
  std::vector<std::string> members() const;
  bool has(const std::string& name) const;
  Hdf5Object at(const std::string& name) const;
  /// An attribute's values as text; empty if there is no such attribute.
  std::vector<std::string> attribute(const std::string& name) const;

  /// Of a dataset. The values come in row-major order, converted to float, double, int32 or int64.
  std::vector<Index> shape() const;
  std::size_t element_bytes() const;
  template <class T>
  std::vector<T> numbers() const;
  /// Strings, or numbers and booleans as text, with NaN as "".
  std::vector<std::string> texts() const;

  /// Of a copy. An array replaces any member of its name.
  Hdf5Object add_group(const std::string& name) const;
  Hdf5Object put_array(const std::string& name, const std::vector<double>& values,
                       const std::vector<Index>& shape) const;
  void add_attribute(const std::string& name, const char* text) const;
  std::string file_bytes() const;

 private:
  struct File;
  Hdf5Object(std::shared_ptr<File> file, std::string name);

  std::shared_ptr<File> file_;
  std::string name_;
  std::shared_ptr<const std::int64_t> id_;
};

}  // namespace horo
