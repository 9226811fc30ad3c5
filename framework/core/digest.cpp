#include <fmt/format.h>
#include <xxhash.h>

#include <horo/framework/core/digest.hpp>

namespace horo {

Digest& Digest::add(std::span<const std::byte> bytes) {
  value_ = XXH64(bytes.data(), bytes.size(), value_);
  return *this;
}

std::string Digest::hex() const { return fmt::format("{:016x}", value_); }

}  // namespace horo
