#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <mutex>

#include <hdf5.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/hdf5.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {
namespace {

using Hdf5Id = std::shared_ptr<const hid_t>;

void require_success(hid_t status, const std::string& where) {
  if (status < 0)
    throw InputError(
        "{}: HDF5 cannot read it; the file is damaged or cut off, or has a compression such as lzf, and must "
        "be written again with compression='gzip'",
        where);
}

Hdf5Id owned(hid_t id, const std::string& where) {
  require_success(id, where);
  return {new hid_t(id), [](const hid_t* held) {
            H5Idec_ref(*held);
            delete held;
          }};
}

std::size_t element_count(hid_t space, std::size_t element_bytes, const std::string& where) {
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  require_success(count, where);
  require_memory(where, static_cast<double>(count) * static_cast<double>(element_bytes));
  return count;
}

// Reads a dataset or an attribute into memory of the given type.
using Hdf5Read = std::function<herr_t(hid_t type, void* into)>;

std::vector<std::string> read_strings(hid_t type, hid_t space, const Hdf5Read& read,
                                      const std::string& where) {
  const std::size_t width = H5Tget_size(type);
  std::vector<std::string> texts(element_count(space, sizeof(std::string) + width, where));
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(texts.size());
    require_success(read(type, static_cast<void*>(pointers.data())), where);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (pointers[i] != nullptr) texts[i] = pointers[i];
      H5free_memory(pointers[i]);
    }
  } else {
    std::string bytes(texts.size() * width, '\0');
    require_success(read(type, bytes.data()), where);
    for (std::size_t i = 0; i < texts.size(); ++i)
      texts[i].assign(&bytes[i * width], strnlen(&bytes[i * width], width));
  }
  for (std::size_t i = 0; i < texts.size(); ++i) require_text(texts[i], where, static_cast<Index>(i) + 1);
  return texts;
}

std::vector<std::string> read_as_texts(hid_t type, hid_t space, const Hdf5Read& read,
                                       const std::string& where) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_STRING) return read_strings(type, space, read, where);
  if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)
    throw InputError("{}: received records or references, expected strings or numbers", where);
  std::vector<double> numbers(element_count(space, sizeof(std::string), where));
  if (!numbers.empty()) require_success(read(H5T_NATIVE_DOUBLE, numbers.data()), where);
  std::vector<std::string> texts(numbers.size());
  const bool is_float32 = kind == H5T_FLOAT && H5Tget_size(type) == sizeof(float);
  std::ranges::transform(numbers, texts.begin(), [&](double number) -> std::string {
    if (kind == H5T_ENUM) return number == 0 ? "False" : "True";  // h5py's booleans
    return std::isnan(number) ? ""
           : is_float32       ? fmt::format("{}", static_cast<float>(number))
                              : fmt::format("{}", number);
  });
  return texts;
}

// The library is not thread-safe in every build.
std::recursive_mutex hdf5_mutex;

}  // namespace

struct Hdf5Object::File {
  std::unique_lock<std::recursive_mutex> lock{hdf5_mutex};
  Path path;
  Hdf5Id id;
};

bool is_hdf5(std::string_view start) { return start.starts_with("\x89HDF\r\n"); }

Hdf5Object::Hdf5Object(InputStream& in, Access access) : file_(std::make_shared<File>()) {
  constexpr std::size_t growth_bytes = 1U << 20U;
  file_->path = in.path();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Id properties = owned(H5Pcreate(H5P_FILE_ACCESS), where());
  const bool is_in_memory = access == Access::copy || !in.is_plain_file();
  if (is_in_memory) {
    std::string bytes = in.rest();
    H5Pset_fapl_core(*properties, growth_bytes, false);
    H5Pset_file_image(*properties, bytes.data(), bytes.size());
  }
  // An image in memory must not have the name of a file that exists.
  const Path name = is_in_memory ? in.path() / "image" : in.path();
  file_->id = owned(
      H5Fopen(name.c_str(), access == Access::copy ? H5F_ACC_RDWR : H5F_ACC_RDONLY, *properties), where());
  id_ = owned(H5Oopen(*file_->id, "/", H5P_DEFAULT), where());
}

Hdf5Object::Hdf5Object(std::shared_ptr<File> file, std::string name)
    : file_(std::move(file)),
      name_(std::move(name)),
      id_(owned(H5Oopen(*file_->id, name_.c_str(), H5P_DEFAULT), where())) {}

std::string Hdf5Object::where() const { return file_->path.string() + (name_.empty() ? "" : ": " + name_); }
bool Hdf5Object::is_group() const { return H5Iget_type(*id_) == H5I_GROUP; }

std::vector<std::string> Hdf5Object::members() const {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* list) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (is_group())
    require_success(H5Literate(*id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names), where());
  return names;
}

bool Hdf5Object::has(const std::string& name) const {
  return is_group() && H5Lexists(*id_, name.c_str(), H5P_DEFAULT) > 0;
}

Hdf5Object Hdf5Object::at(const std::string& name) const {
  if (!has(name))
    throw InputError("{} has no {}, expected it beside: {}", where(), excerpt(name), listed(members()));
  return {file_, name_.empty() ? name : name_ + "/" + name};
}

std::vector<std::string> Hdf5Object::attribute(const std::string& name) const {
  if (H5Aexists(*id_, name.c_str()) <= 0) return {};
  const Hdf5Id found = owned(H5Aopen(*id_, name.c_str(), H5P_DEFAULT), where());
  return read_as_texts(
      *owned(H5Aget_type(*found), where()), *owned(H5Aget_space(*found), where()),
      [&](hid_t type, void* into) { return H5Aread(*found, type, into); }, where());
}

std::vector<Index> Hdf5Object::shape() const {
  if (is_group()) return {};
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = H5Sget_simple_extent_dims(*owned(H5Dget_space(*id_), where()), sizes.data(), nullptr);
  require_success(rank, where());
  return {sizes.begin(), sizes.begin() + rank};
}

std::size_t Hdf5Object::element_bytes() const { return H5Tget_size(*owned(H5Dget_type(*id_), where())); }

template <class T>
std::vector<T> Hdf5Object::numbers() const {
  const hid_t type = std::is_integral_v<T> ? (sizeof(T) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64)
                                           : (sizeof(T) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE);
  std::vector<T> values(element_count(*owned(H5Dget_space(*id_), where()), sizeof(T), where()));
  if (!values.empty())
    require_success(H5Dread(*id_, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), where());
  return values;
}

template std::vector<float> Hdf5Object::numbers() const;
template std::vector<double> Hdf5Object::numbers() const;
template std::vector<std::int32_t> Hdf5Object::numbers() const;
template std::vector<std::int64_t> Hdf5Object::numbers() const;

std::vector<std::string> Hdf5Object::texts() const {
  return read_as_texts(
      *owned(H5Dget_type(*id_), where()), *owned(H5Dget_space(*id_), where()),
      [&](hid_t type, void* into) { return H5Dread(*id_, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, into); },
      where());
}

Hdf5Object Hdf5Object::add_group(const std::string& name) const {
  owned(H5Gcreate2(*id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), where());
  return at(name);
}

Hdf5Object Hdf5Object::put_array(const std::string& name, const std::vector<double>& values,
                                 const std::vector<Index>& shape) const {
  if (has(name)) require_success(H5Ldelete(*id_, name.c_str(), H5P_DEFAULT), where());
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  const Hdf5Id space =
      owned(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr), where());
  const Hdf5Id array = owned(
      H5Dcreate2(*id_, name.c_str(), H5T_IEEE_F64LE, *space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), where());
  require_success(H5Dwrite(*array, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), where());
  return at(name);
}

void Hdf5Object::add_attribute(const std::string& name, const char* text) const {
  const Hdf5Id type = owned(H5Tcopy(H5T_C_S1), where());
  H5Tset_size(*type, H5T_VARIABLE);
  H5Tset_cset(*type, H5T_CSET_UTF8);
  const Hdf5Id space = owned(H5Screate(H5S_SCALAR), where());
  const Hdf5Id added =
      owned(H5Acreate2(*id_, name.c_str(), *type, *space, H5P_DEFAULT, H5P_DEFAULT), where());
  require_success(H5Awrite(*added, *type, static_cast<const void*>(&text)), where());
}

std::string Hdf5Object::file_bytes() const {
  require_success(H5Fflush(*file_->id, H5F_SCOPE_GLOBAL), where());
  const ssize_t size = H5Fget_file_image(*file_->id, nullptr, 0);
  require_success(size, where());
  std::string bytes(size, '\0');
  require_success(H5Fget_file_image(*file_->id, bytes.data(), bytes.size()), where());
  return bytes;
}

}  // namespace horo
