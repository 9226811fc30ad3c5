#include <cstring>
#include <ostream>
#include <sstream>

#include <nlohmann/json.hpp>

#include <horo/framework/backend/cpu/half.hpp>
#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {
namespace {

constexpr std::string_view archive_version = "1";
constexpr std::size_t length_bytes = sizeof(std::uint64_t);

// Longer texts, such as the names of a large graph, are stored as bytes: the safetensors package refuses a
// header of 100 MB.
constexpr std::size_t longest_text_in_header = std::size_t{1} << 16U;

// A sound file that holds what Horo cannot.
class Unreadable : public InputError {
  using InputError::InputError;
};

// The bytes of an entry, after checking that their count matches its shape.
std::string_view stored_bytes(const nlohmann::json& entry, std::string_view data, const Shape& shape,
                              std::size_t element_size) {
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
  if (end > data.size())
    throw InputError("received {} bytes of data, expected at least {}", data.size(), end);
  if (begin > end || (end - begin) % element_size != 0 ||
      std::cmp_not_equal((end - begin) / element_size, shape.size())) {
    throw InputError("received bytes {} to {}, expected those of shape {}", begin, end, to_string(shape));
  }
  return data.substr(begin, end - begin);
}

// The wider types first, so that every tensor is aligned.
constexpr std::array<std::pair<DType, std::string_view>, 4> stored_types{
    {{DType::float64, "F64"}, {DType::int64, "I64"}, {DType::float32, "F32"}, {DType::boolean, "BOOL"}}};

template <class Stored, class Widen>
Tensor widened_entry(const nlohmann::json& entry, std::string_view data, const Shape& shape, Widen widen) {
  using Wide = decltype(widen(Stored{}));
  const char* bytes = stored_bytes(entry, data, shape, sizeof(Stored)).data();
  Tensor tensor = Tensor::empty(shape, dtype_of<Wide>);
  for (Wide& value : tensor.values<Wide>()) {
    Stored stored;
    std::memcpy(&stored, bytes, sizeof stored);
    value = widen(stored);
    bytes += sizeof stored;
  }
  return tensor;
}

Tensor decoded_tensor(const std::string& type, const nlohmann::json& entry, std::string_view data,
                      const Shape& shape) {
  const auto same = [](auto value) { return value; };
  const auto single = [](auto value) { return static_cast<float>(value); };
  const auto whole = [](auto value) -> Index { return value; };
  if (type == "F64") return widened_entry<double>(entry, data, shape, same);
  if (type == "F32") return widened_entry<float>(entry, data, shape, same);
  if (type == "F16") return widened_entry<kernels::Half>(entry, data, shape, single);
  if (type == "BF16") return widened_entry<kernels::BFloat16>(entry, data, shape, single);
  if (type == "I64") return widened_entry<Index>(entry, data, shape, same);
  if (type == "I32") return widened_entry<std::int32_t>(entry, data, shape, whole);
  if (type == "I16") return widened_entry<std::int16_t>(entry, data, shape, whole);
  if (type == "I8") return widened_entry<std::int8_t>(entry, data, shape, whole);
  if (type == "U8") return widened_entry<std::uint8_t>(entry, data, shape, whole);
  if (type == "BOOL")
    return widened_entry<std::uint8_t>(entry, data, shape, [](auto value) { return value != 0; });
  return {};
}

// In Horo's own files, bytes are text.
void decode_entry(Archive& archive, const std::string& name, const nlohmann::json& entry,
                  std::string_view data, bool is_own) {
  const auto type = entry.at("dtype").get<std::string>();
  Shape shape;
  for (const auto& size : entry.at("shape")) shape = shape.appended(size.get<Index>());
  if (type == "U8" && is_own) return archive.put_text(name, std::string(stored_bytes(entry, data, shape, 1)));
  const Tensor tensor = decoded_tensor(type, entry, data, shape);
  if (!tensor.defined())
    throw Unreadable("{}: received type {}, expected F64, F32, F16, BF16, an integer type or BOOL",
                     excerpt(name), excerpt(type));
  archive.put_shared(name, tensor);
}

nlohmann::json parsed_header(std::string_view text) {
  constexpr int deepest = 4;
  return nlohmann::json::parse(text, [](int depth, auto /*event*/, const auto& /*value*/) {
    if (depth > deepest) throw InputError("its header is nested too deeply");
    return true;
  });
}

template <class Decode>
void refusing_damage(const Path& path, const Decode& decode) try {
  decode();
} catch (const std::bad_alloc&) {
  throw;
} catch (const Unreadable& error) {
  throw InputError("{}: {}", path.string(), error.what());
} catch (const std::exception& error) {
  throw InputError("{} is damaged or cut off, expected a whole safetensors file: {}", path.string(),
                   error.what());
}

template <class Value>
void copy_renamed(const std::map<std::string, Value>& from, const std::string& old_prefix,
                  std::map<std::string, Value>& to, const std::string& new_prefix) {
  for (const auto& [name, value] : from) {
    if (name.starts_with(old_prefix)) to[new_prefix + name.substr(old_prefix.size())] = value;
  }
}

}  // namespace

Archive Archive::read(const Path& path) {
  return from_bytes(read_file(path, std::numeric_limits<std::size_t>::max()), path);
}

Archive Archive::read_any(const Path& path) {
  const std::string bytes = read_file(path, std::numeric_limits<std::size_t>::max());
  // A zip file, or a pickle.
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\x80\2\x8a")) {
    throw InputError(
        "{}: received a file from torch.save or numpy.savez, expected safetensors; in Python, "
        "safetensors.torch.save_file(model.state_dict(), FILE) writes one",
        path.string());
  }
  return decode(bytes, path, true);
}

Archive Archive::from_bytes(std::string_view bytes, const Path& path) { return decode(bytes, path, false); }

Archive Archive::decode(std::string_view bytes, const Path& path, bool takes_others) {
  Archive archive;
  archive.source_ = path.string();
  nlohmann::json header;
  std::string_view data;
  refusing_damage(path, [&] {
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), std::min(bytes.size(), length_bytes));
    if (bytes.size() < length_bytes || length > bytes.size() - length_bytes)
      throw InputError("it ends inside its header");
    header = parsed_header(bytes.substr(length_bytes, length));
    data = bytes.substr(length_bytes + length);
    if (header.contains("__metadata__")) header.at("__metadata__").get_to(archive.texts_);
  });
  const auto version = archive.texts_.extract("horo_format_version");
  const auto digest = archive.texts_.extract("horo_digest");
  archive.is_foreign_ = !version || !digest;
  if (archive.is_foreign_ && !takes_others)
    throw InputError("{} was not written by Horo, expected one of its checkpoints", path.string());
  if (!archive.is_foreign_ && version.mapped() != archive_version) {
    throw InputError("{}: received format version {}, expected {}; it needs a later Horo", path.string(),
                     version.mapped(), archive_version);
  }
  refusing_damage(path, [&] {
    for (const auto& [name, entry] : header.items()) {
      if (name != "__metadata__") decode_entry(archive, name, entry, data, !archive.is_foreign_);
    }
  });
  if (!archive.is_foreign_ && digest.mapped() != archive.digest()) {
    throw InputError("{} is damaged: its contents do not match the digest that was saved with them",
                     path.string());
  }
  return archive;
}

void Archive::write(const Path& path) const {
  write_file(path, [&](std::ostream& out) { write_to(out); });
}

std::string Archive::bytes() const {
  std::ostringstream out;
  write_to(out);
  return std::move(out).str();
}

void Archive::write_to(std::ostream& out) const {
  nlohmann::json header;
  std::vector<std::span<const std::byte>> in_order;
  std::size_t offset = 0;
  const auto store = [&](const std::string& name, std::string_view type, const Shape& shape,
                         std::span<const std::byte> bytes) {
    header[name] = {{"dtype", type},
                    {"shape", std::vector<Index>(shape.begin(), shape.end())},
                    {"data_offsets", {offset, offset + bytes.size()}}};
    offset += bytes.size();
    in_order.push_back(bytes);
  };
  for (const auto& [dtype, type] : stored_types) {
    for (const auto& [name, tensor] : tensors_) {
      if (tensor.dtype() == dtype) store(name, type, tensor.shape(), tensor.bytes());
    }
  }
  nlohmann::json metadata{{"horo_format_version", archive_version}, {"horo_digest", digest()}};
  for (const auto& [name, text] : texts_) {
    if (text.size() > longest_text_in_header) {
      store(name, "U8", {std::ssize(text)}, std::as_bytes(std::span(text)));
    } else {
      metadata[name] = text;
    }
  }
  header["__metadata__"] = std::move(metadata);
  std::string text = header.dump();
  text.resize(round_up(std::ssize(text), length_bytes), ' ');
  const std::uint64_t length = text.size();
  out.write(reinterpret_cast<const char*>(&length), length_bytes) << text;
  for (const auto bytes : in_order) out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

std::string Archive::digest() const {
  Digest digest;
  for (const auto& [name, tensor] : tensors_)
    digest.add(name).add(to_string(tensor.shape())).add(tensor.bytes());
  for (const auto& [name, text] : texts_) digest.add(name).add(text);
  return digest.hex();
}

void Archive::refuse(const std::string& name, std::string_view problem) const {
  throw InputError("{}: '{}' {}", source_, name, problem);
}

void Archive::put_texts(const std::string& name, const std::vector<std::string>& texts) {
  put_text(name, nlohmann::json(texts).dump());
}

void Archive::put_number(const std::string& name, double number) {
  put_text(name, fmt::format("{}", number));
}

void Archive::put(const std::string& name, const Tensor& tensor) {
  const DeviceScope on_cpu(Device::cpu);
  const Tensor copy = Tensor::empty(tensor.shape(), tensor.dtype());
  copy.assign(tensor);
  tensors_[name] = copy;
}

void Archive::put_all(const std::string& prefix, const Archive& other) {
  copy_renamed(other.tensors_, "", tensors_, prefix);
  copy_renamed(other.texts_, "", texts_, prefix);
}

void Archive::erase_if(const std::function<bool(const std::string&)>& chooses) {
  const auto by_name = [&](const auto& entry) { return chooses(entry.first); };
  std::erase_if(tensors_, by_name);
  std::erase_if(texts_, by_name);
}

Archive Archive::under(const std::string& prefix) const {
  Archive part;
  part.source_ = source_;
  part.is_foreign_ = is_foreign_;
  copy_renamed(tensors_, prefix, part.tensors_, "");
  copy_renamed(texts_, prefix, part.texts_, "");
  return part;
}

const Tensor& Archive::tensor(const std::string& name) const {
  if (!tensors_.contains(name)) refuse(name, "is missing, expected a tensor; were the settings changed?");
  return tensors_.at(name);
}

const std::string& Archive::text(const std::string& name) const {
  if (!texts_.contains(name))
    refuse(name, "is missing, expected it in the metadata; were the settings changed?");
  return texts_.at(name);
}

std::vector<std::string> Archive::texts(const std::string& name) const {
  return nlohmann::json::parse(text(name)).get<std::vector<std::string>>();
}

double Archive::number(const std::string& name) const {
  if (const auto value = parse_number(text(name))) return *value;
  refuse(name, fmt::format("is {}, expected a number", excerpt(text(name))));
}

void Archive::load(const std::string& name, const Tensor& into) const {
  const Tensor& stored = tensor(name);
  if (stored.shape() != into.shape() || stored.dtype() != into.dtype()) {
    refuse(name, fmt::format("is {} {}, expected {} {}; were the settings changed?", name_of(stored.dtype()),
                             to_string(stored.shape()), name_of(into.dtype()), to_string(into.shape())));
  }
  into.assign(stored);
}

}  // namespace horo
