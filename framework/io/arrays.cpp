#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <ostream>

#include <fmt/ranges.h>

#include <horo/framework/config/config.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/arrays.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

static_assert(std::endian::native == std::endian::little,
              "Horo's binary files assume a little-endian machine");

constexpr std::string_view npy_magic = "\x93NUMPY";

struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    const float size = exponent == 0    ? std::ldexp(fraction, -24)
                       : exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return (bits >> 15) != 0 ? -size : size;
  }
};

template <class Stored>
Stored read_element(const char* from, bool big_endian) {
  std::array<char, sizeof(Stored)> bytes{};
  std::memcpy(bytes.data(), from, bytes.size());
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<Stored>(bytes);
}

struct Payload {
  std::string_view bytes;
  Shape shape;
  bool big_endian;
  const Path* path;
};

template <class Stored>
Tensor decode_as(const Payload& payload) {
  // In double, because the sizes in a damaged header may overflow an integer.
  const double declared =
      std::accumulate(payload.shape.begin(), payload.shape.end(), double{sizeof(Stored)},
                      [](double bytes, Index size) { return bytes * static_cast<double>(size); });
  if (declared != static_cast<double>(payload.bytes.size())) {
    throw InputError(
        "{}: received {} bytes of data, expected {} for each element of shape {}; the file is damaged or cut "
        "off",
        payload.path->string(), payload.bytes.size(), sizeof(Stored), to_string(payload.shape));
  }
  // If one axis is 0, the file's size does not bound the others.
  if (declared == 0 || payload.shape.rank() == 0) {
    throw InputError("{}: received shape {}, expected an array with rows and columns", payload.path->string(),
                     to_string(payload.shape));
  }
  using T = std::conditional_t<sizeof(Stored) <= 2 || std::is_same_v<Stored, float>, float, double>;
  Tensor array = Tensor::empty(payload.shape, dtype_of<T>);
  const char* from = payload.bytes.data();
  for (T& value : array.values<T>()) {
    value = static_cast<T>(read_element<Stored>(from, payload.big_endian));
    from += sizeof(Stored);
  }
  return array;
}

// `code` is NumPy's: a letter for the kind, then the size in bytes.
Tensor decode_elements(std::string_view code, const Payload& payload) {
  if (code == "u1" || code == "b1") return decode_as<std::uint8_t>(payload);
  if (code == "u2") return decode_as<std::uint16_t>(payload);
  if (code == "u4") return decode_as<std::uint32_t>(payload);
  if (code == "u8") return decode_as<std::uint64_t>(payload);
  if (code == "i1") return decode_as<std::int8_t>(payload);
  if (code == "i2") return decode_as<std::int16_t>(payload);
  if (code == "i4") return decode_as<std::int32_t>(payload);
  if (code == "i8") return decode_as<std::int64_t>(payload);
  if (code == "f2") return decode_as<Half>(payload);
  if (code == "f4") return decode_as<float>(payload);
  if (code == "f8") return decode_as<double>(payload);
  throw InputError(
      "{}: received elements of type {}, expected integers, floats or booleans; save words as CSV",
      payload.path->string(), excerpt(code));
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count, const Path& path) {
  if (bytes.size() < count)
    throw InputError("{}: the file ends inside its header; it is damaged or cut off", path.string());
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

Tensor decode_npy(std::string_view bytes, const Path& path) {
  const int version =
      static_cast<unsigned char>(take_bytes(bytes, npy_magic.size() + 2, path)[npy_magic.size()]);
  if (version < 1 || version > 3)
    throw InputError("{}: received .npy version {}, expected 1 to 3", path.string(), version);
  const std::size_t length = version == 1
                                 ? read_element<std::uint16_t>(take_bytes(bytes, 2, path).data(), false)
                                 : read_element<std::uint32_t>(take_bytes(bytes, 4, path).data(), false);
  // The header is a Python dict, which is YAML once its tuples are lists.
  std::string text(take_bytes(bytes, length, path));
  std::ranges::replace(text, '(', '[');
  std::ranges::replace(text, ')', ']');
  const Config header = parse_yaml(text, {path.string(), 0, {}, false});
  const Config* element = header.find("descr");
  const Config* order = header.find("fortran_order");
  const Config* sizes = header.find("shape");
  if (element == nullptr || order == nullptr || sizes == nullptr || element->text.empty() ||
      sizes->items.size() > Shape::max_rank) {
    throw InputError("{}: received the header {}, expected a plain array of at most {} axes", path.string(),
                     excerpt(text), Shape::max_rank);
  }
  const bool column_major = order->text == "True";
  std::vector<Config> axes = sizes->items;
  if (column_major) std::ranges::reverse(axes);
  Shape shape;
  for (const Config& axis : axes) {
    const Index size = parse_integer(axis.text).value_or(-1);
    if (size < 0)
      throw InputError("{}: received the size {}, expected a whole number", path.string(),
                       excerpt(axis.text));
    shape = shape.appended(size);
  }
  Tensor array = decode_elements(element->text.substr(1), {bytes, shape, element->text[0] == '>', &path});
  for (int axis = 0; column_major && axis < shape.rank() / 2; ++axis)
    array = transpose(array, axis, -1 - axis);
  return array;
}

std::optional<std::string_view> idx_element_code(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != 0 || bytes[1] != 0 || bytes[3] < 1 || bytes[3] > Shape::max_rank)
    return std::nullopt;
  constexpr std::array<std::pair<char, std::string_view>, 6> codes{
      {{0x08, "u1"}, {0x09, "i1"}, {0x0B, "i2"}, {0x0C, "i4"}, {0x0D, "f4"}, {0x0E, "f8"}}};
  for (const auto& [byte, code] : codes) {
    if (bytes[2] == byte) return code;
  }
  return std::nullopt;
}

Tensor decode_idx(std::string_view bytes, std::string_view code, const Path& path) {
  const int rank = static_cast<unsigned char>(take_bytes(bytes, 4, path)[3]);
  Shape shape;
  for (int axis = 0; axis < rank; ++axis) {
    shape = shape.appended(read_element<std::uint32_t>(take_bytes(bytes, 4, path).data(), true));
  }
  return decode_elements(code, {bytes, shape, true, &path});
}

}  // namespace

std::optional<StoredArray> decode_array(std::string_view bytes, const Path& path) {
  if (bytes.starts_with(npy_magic)) return StoredArray{decode_npy(bytes, path), "NumPy"};
  if (const auto code = idx_element_code(bytes)) return StoredArray{decode_idx(bytes, *code, path), "IDX"};
  return std::nullopt;
}

void write_npy(std::ostream& out, const Tensor& array) {
  constexpr Index alignment = 64;
  constexpr Index preamble = npy_magic.size() + 4;
  std::string header =
      fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}{}), }}", size_of(array.dtype()),
                  fmt::join(array.shape(), ", "), array.rank() == 1 ? "," : "");
  header.resize(round_up(preamble + std::ssize(header) + 1, alignment) - preamble - 1, ' ');
  header += '\n';
  out << npy_magic << '\1' << '\0' << static_cast<char>(header.size() % 256)
      << static_cast<char>(header.size() / 256) << header;
  out.write(reinterpret_cast<const char*>(array.bytes().data()), std::ssize(array.bytes()));
}

}  // namespace horo
