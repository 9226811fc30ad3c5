#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace horo {

/// A running 64-bit hash, to tell whether data, splits and checkpoints are the same. Not cryptographic.
class Digest {
 public:
  explicit Digest(std::uint64_t seed = 0) : value_(seed) {}

  Digest& add(std::span<const std::byte> bytes);
  Digest& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }

  template <class T>
  Digest& add(const std::vector<T>& items) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      add(std::as_bytes(std::span(items)));
    } else {
      for (const T& item : items) add(item);
    }
    return *this;
  }

  std::uint64_t value() const { return value_; }
  std::string hex() const;

 private:
  std::uint64_t value_;
};

}  // namespace horo
