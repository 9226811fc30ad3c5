#include <cstring>
#include <ostream>

#include <nlohmann/json.hpp>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/archive.hpp>

namespace horo {
namespace {

constexpr std::string_view archive_version = "1";
constexpr std::size_t length_bytes = sizeof(std::uint64_t);

Tensor decode_stored_tensor(const nlohmann::json& entry, std::string_view data) {
  const auto dtype_name = entry.at("dtype").get<std::string>();
  if (dtype_name != "F32" && dtype_name != "F64")
    throw InputError("received type {}, expected F32 or F64", dtype_name);
  const DType dtype = dtype_name == "F32" ? DType::float32 : DType::float64;
  Shape shape;
  for (const auto& size : entry.at("shape")) shape = shape.appended(size.get<Index>());
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
  if (end > data.size())
    throw InputError("received {} bytes of data, expected at least {}", data.size(), end);
  if (begin > end || std::cmp_not_equal((end - begin) / size_of(dtype), shape.size())) {
    throw InputError("received bytes {} to {}, expected those of shape {}", begin, end, to_string(shape));
  }
  Tensor tensor = Tensor::empty(shape, dtype);
  std::memcpy(tensor.bytes().data(), data.data() + begin, tensor.bytes().size());
  return tensor;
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
  const std::string bytes = read_file(path, std::numeric_limits<std::size_t>::max());
  Archive archive;
  archive.source_ = path.string();
  try {
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), std::min(bytes.size(), length_bytes));
    if (bytes.size() < length_bytes || length > bytes.size() - length_bytes)
      throw InputError("it ends inside its header");
    const auto header = nlohmann::json::parse(std::string_view(bytes).substr(length_bytes, length));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") {
        entry.get_to(archive.texts_);
      } else {
        archive.tensors_[name] =
            decode_stored_tensor(entry, std::string_view(bytes).substr(length_bytes + length));
      }
    }
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError("{} is damaged or cut off, expected a whole safetensors file: {}", path.string(),
                     error.what());
  }
  const auto version = archive.texts_.extract("horo_format_version");
  const auto digest = archive.texts_.extract("horo_digest");
  if (!version || !digest)
    throw InputError("{} was not written by Horo, expected one of its checkpoints", path.string());
  if (version.mapped() != archive_version) {
    throw InputError("{}: received format version {}, expected {}; it needs a later Horo", path.string(),
                     version.mapped(), archive_version);
  }
  if (digest.mapped() != archive.digest()) {
    throw InputError("{} is damaged: its contents do not match the digest that was saved with them",
                     path.string());
  }
  return archive;
}

void Archive::write(const Path& path) const {
  nlohmann::json header;
  header["__metadata__"] = texts_;
  header["__metadata__"]["horo_format_version"] = archive_version;
  header["__metadata__"]["horo_digest"] = digest();
  std::vector<const Tensor*> in_order;
  std::size_t offset = 0;
  // The wider type first, so that every tensor is aligned.
  for (const DType dtype : {DType::float64, DType::float32}) {
    for (const auto& [name, tensor] : tensors_) {
      if (tensor.dtype() != dtype) continue;
      header[name] = {{"dtype", dtype == DType::float32 ? "F32" : "F64"},
                      {"shape", std::vector<Index>(tensor.shape().begin(), tensor.shape().end())},
                      {"data_offsets", {offset, offset + tensor.bytes().size()}}};
      offset += tensor.bytes().size();
      in_order.push_back(&tensor);
    }
  }
  std::string text = header.dump();
  text.resize(round_up(std::ssize(text), length_bytes), ' ');
  write_file(path, [&](std::ostream& out) {
    const std::uint64_t length = text.size();
    out.write(reinterpret_cast<const char*>(&length), length_bytes) << text;
    for (const Tensor* tensor : in_order) {
      out.write(reinterpret_cast<const char*>(tensor->bytes().data()), std::ssize(tensor->bytes()));
    }
  });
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

void Archive::put_all(const std::string& prefix, const Archive& other) {
  copy_renamed(other.tensors_, "", tensors_, prefix);
  copy_renamed(other.texts_, "", texts_, prefix);
}

Archive Archive::under(const std::string& prefix) const {
  Archive part;
  part.source_ = source_;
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
