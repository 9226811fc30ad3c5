#include <algorithm>

#include <horo/framework/data/text/encoded_texts.hpp>

namespace horo {

Archive Vocabularies::save() const {
  Archive archive;
  archive.put_texts("words", words.tokens());
  archive.put_texts("pairs", pairs.tokens());
  archive.put_texts("subwords", subwords.tokens());
  return archive;
}

Vocabularies Vocabularies::load(const Archive& archive) {
  return {Vocabulary(archive.texts("words")), Vocabulary(archive.texts("pairs")),
          Vocabulary(archive.texts("subwords"))};
}

void EncodedTexts::add(const Tokens& tokens, const Vocabularies& known) {
  const std::vector<Index> pairs = known.pairs.numbers(token_pairs(tokens));
  std::vector<Step>& steps = texts_.emplace_back(std::max<std::size_t>(tokens.size(), 1));
  for (std::size_t t = 0; t < tokens.size(); ++t) {
    steps[t] = {static_cast<std::int32_t>(distinct_.add(tokens[t])), static_cast<std::int32_t>(pairs[t])};
    if (steps[t].spelling < std::ssize(spellings_)) continue;
    spellings_.push_back({known.words[tokens[t]], known.subwords.numbers(subwords(tokens[t]))});
    std::erase(spellings_.back().subwords, Vocabulary::unknown);
  }
}

bool EncodedTexts::has_known_word(Index text) const {
  return std::ranges::any_of(texts_[text], [this](const Step& step) {
    return spellings_[step.spelling].word != Vocabulary::unknown;
  });
}

}  // namespace horo
