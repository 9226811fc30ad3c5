#include <algorithm>

#include <horo/framework/data/text/vocabulary.hpp>

namespace horo {

Vocabulary::Vocabulary(const Tokens& tokens) {
  for (std::size_t i = 1; i < tokens.size(); ++i) add(tokens[i]);
}

Vocabulary Vocabulary::of(const std::vector<Tokens>& texts, Index least_count, Index most) {
  std::unordered_map<std::string_view, Index> counts;
  for (const Tokens& text : texts) {
    for (const std::string& token : text) ++counts[token];
  }
  std::vector<std::pair<Index, std::string_view>> ranked;
  for (const auto& [token, count] : counts) {
    if (count >= least_count) ranked.emplace_back(-count, token);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(std::ssize(ranked), most));
  Vocabulary vocabulary;
  for (const auto& [rank, token] : ranked) vocabulary.add(std::string(token));
  return vocabulary;
}

Index Vocabulary::add(const std::string& token) {
  const auto [entry, is_new] = numbers_.emplace(token, size());
  if (is_new) tokens_.push_back(token);
  return entry->second;
}

Index Vocabulary::operator[](const std::string& token) const {
  const auto found = numbers_.find(token);
  return found == numbers_.end() ? unknown : found->second;
}

std::vector<Index> Vocabulary::numbers(const Tokens& tokens) const {
  std::vector<Index> found(tokens.size());
  std::ranges::transform(tokens, found.begin(), [this](const std::string& token) { return (*this)[token]; });
  return found;
}

}  // namespace horo
