#pragma once

#include <unordered_map>

#include <horo/framework/core/index.hpp>
#include <horo/framework/data/text/tokens.hpp>

namespace horo {

/// Numbers tokens from 1. The number 0 stands for every other token.
class Vocabulary {
 public:
  static constexpr Index unknown = 0;

  Vocabulary() = default;
  /// From what `tokens` gave.
  explicit Vocabulary(const Tokens& tokens);
  /// The `most` commonest of the tokens that occur at least `least_count` times, commonest first.
  static Vocabulary of(const std::vector<Tokens>& texts, Index least_count, Index most);

  /// The token's number, which is new unless it has one.
  Index add(const std::string& token);
  Index operator[](const std::string& token) const;
  std::vector<Index> numbers(const Tokens& tokens) const;
  /// In the order of their numbers. The first, which no text can hold, is "<unknown>".
  const Tokens& tokens() const { return tokens_; }
  Index size() const { return std::ssize(tokens_); }

 private:
  Tokens tokens_{"<unknown>"};
  std::unordered_map<std::string, Index> numbers_;
};

}  // namespace horo
