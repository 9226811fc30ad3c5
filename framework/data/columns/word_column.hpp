#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <horo/framework/core/index.hpp>

namespace horo {

/// A column of text, in which each different cell is stored once.
struct WordColumn {
  /// In order of first appearance.
  std::vector<std::string> words;
  /// For each row, its index in `words`.
  std::vector<std::int32_t> codes;

  const std::string& operator[](Index row) const { return words[codes[row]]; }
  Index rows() const { return std::ssize(codes); }
  std::vector<std::string> cells() const {
    std::vector<std::string> all(codes.size());
    for (Index row = 0; row < rows(); ++row) all[row] = (*this)[row];
    return all;
  }
};

}  // namespace horo
