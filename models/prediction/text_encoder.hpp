#pragma once

#include <horo/framework/data/text/encoded_texts.hpp>
#include <horo/layers/sequence/sequences.hpp>

namespace horo {

/// From texts to one row each. A token's vector is that of its word, plus that of the pair that ends in it,
/// plus the mean of its subwords'. The vectors become points, layers run on the sequence of points, and the
/// result is pooled.
class TextEncoder : public Layer {
 public:
  /// The context's input is the space of the tokens' vectors. `options` has `encoder`, `pool` and
  /// `word_dropout`.
  TextEncoder(const LayerContext& context, const Vocabularies& known, const Options& options);

  /// From the tokens' vectors [texts, steps, dim], with `pass.mask`.
  Tensor forward(const Tensor& x, const Pass& pass) override;
  /// The same from some of `texts`.
  Tensor encode(const EncodedTexts& texts, std::span<const Index> rows, const Pass& pass);
  const Tensor& word_vectors() const { return words_; }

 private:
  Tensor encode_together(const EncodedTexts& texts, const std::vector<std::vector<EncodedTexts::Step>>& group,
                         const Pass& pass);
  Tensor vectors_of_spellings(const EncodedTexts& texts, std::span<const Index> spellings) const;

  Tensor words_;
  Tensor pairs_;
  Tensor subwords_;
  Sequential* layers_;
  SequencePooling pooling_;
  double word_dropout_;
};

/// Two rows of `space` as one: both, the size of the step between them along each axis, and their distance.
Tensor joined_pair(const Space& space, const Tensor& first, const Tensor& second);
inline Space space_of_pairs(const Space& space) { return {3 * space.dim + 1, space.manifold}; }

}  // namespace horo
