#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace horo {

/// The memory limit of this process: the least of physical memory, its control group's limit and `ulimit -v`.
std::size_t memory_limit();

/// Asks Linux to back a large array, not yet written, with huge pages. Random reads of it then seldom miss
/// the TLB.
void prefer_huge_pages(void* data, std::size_t bytes);

/// `count` zeros, in such pages.
template <class T>
std::vector<T> large_vector(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(T));
  values.resize(count);
  return values;
}

/// "1.5 GB".
std::string bytes_text(double bytes);

}  // namespace horo
