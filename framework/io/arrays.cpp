#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <ostream>

#include <fmt/ranges.h>
#include <utf8.h>

#include <horo/framework/backend/cpu/half.hpp>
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

template <class Stored>
Stored read_element(const char* from, bool big_endian) {
  std::array<char, sizeof(Stored)> bytes{};
  std::memcpy(bytes.data(), from, bytes.size());
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<Stored>(bytes);
}

// Calls `visit` with the type that stores the elements.
template <class Visit>
void with_stored_type(const ArrayHeader& header, const Path& path, const Visit& visit) {
  const std::string& code = header.code;
  if (code == "u1" || code == "b1") return visit(std::uint8_t());
  if (code == "u2") return visit(std::uint16_t());
  if (code == "u4") return visit(std::uint32_t());
  if (code == "u8") return visit(std::uint64_t());
  if (code == "i1") return visit(std::int8_t());
  if (code == "i2") return visit(std::int16_t());
  if (code == "i4") return visit(std::int32_t());
  if (code == "i8") return visit(std::int64_t());
  if (code == "f2") return visit(kernels::Half());
  if (code == "f4") return visit(float());
  if (code == "f8") return visit(double());
  throw InputError(
      "{}: received elements of type {}, expected integers, floats or booleans; save words as CSV",
      path.string(), excerpt(code));
}

template <class Stored>
Tensor decoded(std::string_view bytes, bool big_endian) {
  using T = std::conditional_t<sizeof(Stored) <= 2 || std::is_same_v<Stored, float>, float, double>;
  Tensor array = Tensor::empty({static_cast<Index>(bytes.size() / sizeof(Stored))}, dtype_of<T>);
  const char* from = bytes.data();
  for (T& value : array.values<T>()) {
    value = static_cast<T>(read_element<Stored>(from, big_endian));
    from += sizeof(Stored);
  }
  return array;
}

void require_declared_size(std::size_t bytes, std::size_t element_bytes, const ArrayHeader& header,
                           const Path& path) {
  if (static_cast<double>(bytes) == header.elements() * static_cast<double>(element_bytes)) return;
  throw InputError(
      "{}: received {} bytes of data, expected {} for each element of shape {}; the file is damaged or cut "
      "off",
      path.string(), bytes, element_bytes, to_string(header.shape));
}

std::string_view header_bytes(InputStream& in, std::size_t count) {
  constexpr std::size_t longest_header = 1 << 16;
  const std::string_view bytes = in.take(std::min(count, longest_header));
  if (bytes.size() < count)
    throw InputError("{}: the file ends inside its header; it is damaged or cut off", in.path().string());
  return bytes;
}

ArrayHeader read_npy_header(InputStream& in) {
  const std::string path = in.path().string();
  const int version = static_cast<unsigned char>(header_bytes(in, npy_magic.size() + 2)[npy_magic.size()]);
  if (version < 1 || version > 3)
    throw InputError("{}: received .npy version {}, expected 1 to 3", path, version);
  const std::size_t length = version == 1 ? read_element<std::uint16_t>(header_bytes(in, 2).data(), false)
                                          : read_element<std::uint32_t>(header_bytes(in, 4).data(), false);
  // The header is a Python dict, which is YAML once its tuples are lists.
  std::string text(header_bytes(in, length));
  std::ranges::replace(text, '(', '[');
  std::ranges::replace(text, ')', ']');
  const Config fields = parse_yaml(text, {path, 0, {}, false});
  const Config* element = fields.find("descr");
  const Config* order = fields.find("fortran_order");
  const Config* sizes = fields.find("shape");
  if (element == nullptr || order == nullptr || sizes == nullptr || element->text.empty() ||
      sizes->items.size() > Shape::max_rank)
    throw InputError("{}: received the header {}, expected a plain array of at most {} axes", path,
                     excerpt(text), Shape::max_rank);
  ArrayHeader header{"NumPy", element->text.substr(1), element->text[0] == '>', order->text == "True"};
  for (const Config& axis : sizes->items) {
    const Index size = parse_integer(axis.text).value_or(-1);
    if (size < 0)
      throw InputError("{}: received the size {}, expected a whole number", path, excerpt(axis.text));
    header.shape = header.shape.appended(size);
  }
  return header;
}

std::string_view idx_element_code(char byte) {
  constexpr std::array<std::pair<char, std::string_view>, 6> codes{
      {{0x08, "u1"}, {0x09, "i1"}, {0x0B, "i2"}, {0x0C, "i4"}, {0x0D, "f4"}, {0x0E, "f8"}}};
  for (const auto& [mark, code] : codes) {
    if (byte == mark) return code;
  }
  return "";
}

// UTF-32, padded with zeros.
std::string text_of_code_points(std::string_view bytes, bool big_endian) {
  std::string text;
  for (; !bytes.empty(); bytes.remove_prefix(4)) {
    const auto point = read_element<std::uint32_t>(bytes.data(), big_endian);
    if (point == 0) break;
    utf8::unchecked::append(point, std::back_inserter(text));
  }
  return text;
}

}  // namespace

// In double, because the sizes in a damaged header may overflow an integer.
double ArrayHeader::elements() const {
  return std::accumulate(shape.begin(), shape.end(), 1.0,
                         [](double count, Index size) { return count * static_cast<double>(size); });
}

bool is_npy(std::string_view start) { return start.starts_with(npy_magic); }

bool is_idx(std::string_view start) {
  return start.size() >= 4 && start[0] == 0 && start[1] == 0 && !idx_element_code(start[2]).empty() &&
         start[3] >= 1 && start[3] <= Shape::max_rank;
}

ArrayHeader read_array_header(InputStream& in) {
  if (is_npy(in.peek(8))) return read_npy_header(in);
  if (!is_idx(in.peek(8)))
    throw InputError("{}: received no magic number, expected that of a NumPy or IDX array",
                     in.path().string());
  const std::string start(in.take(4));
  ArrayHeader header{"IDX", std::string(idx_element_code(start[2])), true};
  for (int axis = 0; axis < start[3]; ++axis)
    header.shape = header.shape.appended(read_element<std::uint32_t>(header_bytes(in, 4).data(), true));
  return header;
}

Tensor read_array(InputStream& in, const ArrayHeader& header) {
  Tensor array;
  with_stored_type(header, in.path(), [&]<class Stored>(Stored) {
    const std::string bytes = in.rest();
    require_declared_size(bytes.size(), sizeof(Stored), header, in.path());
    array = decoded<Stored>(bytes, header.big_endian);
  });
  const Shape& shape = header.shape;
  // If one axis is 0, the file's size does not bound the others.
  if (array.size() == 0 || shape.rank() == 0)
    throw InputError("{}: received shape {}, expected an array with rows and columns", in.path().string(),
                     to_string(shape));
  if (!header.column_major) return array.view(shape);
  Shape reversed;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) reversed = reversed.appended(shape[axis]);
  array = array.view(reversed);
  for (int axis = 0; axis < shape.rank() / 2; ++axis) array = transpose(array, axis, -1 - axis);
  return array;
}

void read_array_in_blocks(InputStream& in, const ArrayHeader& header,
                          const std::function<void(const Tensor&)>& take) {
  constexpr std::size_t block_elements = 1 << 14;
  with_stored_type(header, in.path(), [&]<class Stored>(Stored) {
    std::size_t bytes = 0;
    for (std::string_view block; !(block = in.take(block_elements * sizeof(Stored))).empty();) {
      bytes += block.size();
      if (static_cast<double>(bytes) > header.elements() * sizeof(Stored)) break;
      take(decoded<Stored>(block, header.big_endian));
    }
    require_declared_size(bytes, sizeof(Stored), header, in.path());
  });
}

std::vector<std::string> read_text_array(InputStream& in, const ArrayHeader& header) {
  const bool is_wide = header.code.starts_with('U');
  const std::size_t width =
      std::clamp<Index>(parse_integer(header.code.substr(1)).value_or(1), 1, longest_row) * (is_wide ? 4 : 1);
  const std::string bytes = in.rest();
  require_declared_size(bytes.size(), width, header, in.path());
  std::vector<std::string> texts;
  for (std::size_t first = 0; first < bytes.size(); first += width) {
    const std::string_view element = std::string_view(bytes).substr(first, width);
    texts.push_back(is_wide ? text_of_code_points(element, header.big_endian)
                            : std::string(element.substr(0, element.find('\0'))));
    require_text(texts.back(), in.path(), std::ssize(texts));
  }
  return texts;
}

void write_npy_header(std::ostream& out, const Shape& shape, DType dtype) {
  constexpr Index alignment = 64;
  constexpr Index preamble = npy_magic.size() + 4;
  std::string header = fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   size_of(dtype), fmt::join(shape, ", "), shape.rank() == 1 ? "," : "");
  header.resize(round_up(preamble + std::ssize(header) + 1, alignment) - preamble - 1, ' ');
  header += '\n';
  out << npy_magic << '\1' << '\0' << static_cast<char>(header.size() % 256)
      << static_cast<char>(header.size() / 256) << header;
}

void write_npy(std::ostream& out, const Tensor& array) {
  write_npy_header(out, array.shape(), array.dtype());
  out.write(reinterpret_cast<const char*>(array.bytes().data()), std::ssize(array.bytes()));
}

}  // namespace horo
