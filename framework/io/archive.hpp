#pragma once

#include <functional>
#include <map>
#include <string>

#include <horo/framework/io/files.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Named tensors and text, stored as a safetensors file. `put` copies, so an archive is also a snapshot.
class Archive {
 public:
  /// Refuses a file that is cut off, altered, or from a later version of the format.
  static Archive read(const Path& path);
  /// Also reads the files of other programs, such as PyTorch. Half and bfloat16 become float32, and integers
  /// int64.
  static Archive read_any(const Path& path);
  /// Whether it was read from such a file.
  bool is_foreign() const { return is_foreign_; }
  void write(const Path& path) const;
  /// The same without a file. `path` names the bytes in messages.
  static Archive from_bytes(std::string_view bytes, const Path& path);
  std::string bytes() const;
  /// Differs if any entry does.
  std::string digest() const;

  /// These replace an entry of the same name.
  /// It keeps a copy on the host, which a failure of the GPU cannot take.
  void put(const std::string& name, const Tensor& tensor);
  /// Without the copy, for a tensor on the host that nothing will change.
  void put_shared(const std::string& name, Tensor tensor) { tensors_[name] = std::move(tensor); }
  void put_text(const std::string& name, std::string text) { texts_[name] = std::move(text); }
  void put_texts(const std::string& name, const std::vector<std::string>& texts);
  void put_number(const std::string& name, double number);
  /// Adds everything in `other`, with `prefix` before each name. The tensors are shared, not copied.
  void put_all(const std::string& prefix, const Archive& other);
  /// Removes the entries whose names it chooses.
  void erase_if(const std::function<bool(const std::string&)>& chooses);

  bool has(const std::string& name) const { return tensors_.contains(name) || texts_.contains(name); }
  bool empty() const { return tensors_.empty() && texts_.empty(); }
  /// These throw if there is no such entry.
  const Tensor& tensor(const std::string& name) const;
  const std::string& text(const std::string& name) const;
  std::vector<std::string> texts(const std::string& name) const;
  double number(const std::string& name) const;
  Index integer(const std::string& name) const { return static_cast<Index>(number(name)); }
  /// Copies a stored tensor into one of the same shape and type.
  void load(const std::string& name, const Tensor& into) const;
  /// The entries whose names start with `prefix`, without it.
  Archive under(const std::string& prefix) const;
  const std::map<std::string, Tensor>& tensors() const { return tensors_; }

 private:
  static Archive decode(std::string_view bytes, const Path& path, bool takes_others);
  void write_to(std::ostream& out) const;
  [[noreturn]] void refuse(const std::string& name, std::string_view problem) const;

  std::map<std::string, Tensor> tensors_;
  std::map<std::string, std::string> texts_;
  std::string source_ = "the saved state";
  bool is_foreign_ = false;
};

}  // namespace horo
