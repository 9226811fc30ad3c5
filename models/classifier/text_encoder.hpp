#pragma once

#include <horo/framework/data/text/vocabulary.hpp>
#include <horo/layers/sequence/sequences.hpp>

namespace horo {

/// A text as the numbers of its words and, at each word, of the pair that ends in it.
struct EncodedText {
  std::vector<Index> words;
  std::vector<Index> pairs;
};

/// The sizes of a TextEncoder's tables.
struct TextSizes {
  Index words;
  /// 1 if no pair is known.
  Index pairs;
  Index dim;
};

/// From texts to one row each. A word's vector, plus that of its pair, becomes a point; layers run on the
/// sequence of points; and the result is pooled.
class TextEncoder : public Layer {
 public:
  /// `options` has `encoder`, `pool` and `word_dropout`.
  TextEncoder(const LayerContext& context, const TextSizes& sizes, const Options& options);

  /// From int64 [texts, steps, 2], the numbers of words and pairs, with `pass.mask`.
  Tensor forward(const Tensor& x, const Pass& pass) override;
  /// The same for texts of any lengths, from one word.
  Tensor encode(const std::vector<const EncodedText*>& texts, const Pass& pass);
  const Tensor& word_vectors() const { return words_; }

 private:
  Tensor words_;
  Tensor pairs_;
  Sequential* layers_;
  SequencePooling pooling_;
  double word_dropout_;
};

/// Two rows of `space` as one: both, the size of the step between them along each axis, and their distance.
Tensor joined_pair(const Space& space, const Tensor& first, const Tensor& second);
inline Space space_of_pairs(const Space& space) { return {3 * space.dim + 1, space.manifold}; }

}  // namespace horo
