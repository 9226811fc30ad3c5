#pragma once

#include <horo/framework/data/text/vocabulary.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// The words, pairs of neighbouring words and subwords that a model has vectors for.
struct Vocabularies {
  Vocabulary words;
  Vocabulary pairs;
  Vocabulary subwords;

  Archive save() const;
  static Vocabularies load(const Archive& archive);
};

/// Texts as numbers. Each distinct token is looked up once.
class EncodedTexts {
 public:
  struct Spelling {
    Index word;
    /// Those that are known.
    std::vector<Index> subwords;
  };
  struct Step {
    /// The first spelling is that of an unknown word without subwords.
    std::int32_t spelling;
    /// The pair that ends here.
    std::int32_t pair;
  };

  /// Appends a text. One without a token becomes one unknown word.
  void add(const Tokens& tokens, const Vocabularies& known);

  const std::vector<Step>& operator[](Index text) const { return texts_[text]; }
  const Spelling& spelling(Index number) const { return spellings_[number]; }
  bool has_known_word(Index text) const;

 private:
  Vocabulary distinct_;
  std::vector<Spelling> spellings_{{Vocabulary::unknown, {}}};
  std::vector<std::vector<Step>> texts_;
};

}  // namespace horo
