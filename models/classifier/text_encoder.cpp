#include <cmath>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/classifier/text_encoder.hpp>

namespace horo {

TextEncoder::TextEncoder(const LayerContext& context, const TextSizes& sizes, const Options& options)
    : Layer(context), pooling_(pooling_of(options)), word_dropout_(options.number("word_dropout")) {
  require_memory_to_train(context.where, {sizes.words + sizes.pairs, sizes.dim}, context.dtype);
  const double spread = options.number("word_length") / std::sqrt(sizes.dim);
  words_ = add_parameter("words",
                         Tensor::normal({sizes.words, sizes.dim}, spread, *context.random, context.dtype));
  if (sizes.pairs > 1)
    pairs_ = add_parameter("pairs", Tensor::zeros({sizes.pairs, sizes.dim}, context.dtype));
  layers_ = &add_child("encoder", std::make_unique<Sequential>(context.taking({sizes.dim, context.manifold}),
                                                               options.sections("encoder")));
  gives(layers_->output());
}

Tensor TextEncoder::forward(const Tensor& x, const Pass& pass) {
  const std::vector<Tensor> numbers = unstack(x, -1);
  Tensor vectors = take(words_, numbers[0], 0);
  if (pairs_.defined()) vectors = vectors + take(pairs_, numbers[1], 0);
  return pool_sequences(layers_->forward(layers_->input().from_vectors(vectors), pass), pooling_, pass.mask);
}

// A dropped word is unknown, and so are its two pairs. That also trains the vector of unknown words.
Tensor TextEncoder::encode(const std::vector<const EncodedText*>& texts, const Pass& pass) {
  std::vector<Index> lengths(texts.size());
  std::ranges::transform(texts, lengths.begin(),
                         [](const EncodedText* text) { return std::ssize(text->words); });
  const Index steps = std::ranges::max(lengths);
  const Tensor numbers = Tensor::zeros({std::ssize(texts), steps, 2}, DType::int64);
  const std::uint64_t seed = pass.training() ? pass.batch_seed() : 0;
  for (Index row = 0; row < std::ssize(texts); ++row) {
    Random draws(Random::bits_at(seed, pass.first_row + row));
    Index* out = numbers.data<Index>() + 2 * row * steps;
    bool follows_dropped = false;
    for (Index t = 0; t < lengths[row]; ++t) {
      const bool is_dropped = pass.training() && draws.uniform() < word_dropout_;
      if (!is_dropped) out[2 * t] = texts[row]->words[t];
      if (!is_dropped && !follows_dropped) out[2 * t + 1] = texts[row]->pairs[t];
      follows_dropped = is_dropped;
    }
  }
  Pass masked = pass;
  masked.mask = length_mask(lengths, steps);
  return forward(numbers, masked);
}

// Halving four parts of like length keeps the result as near the origin as they are.
Tensor joined_pair(const Space& space, const Tensor& first, const Tensor& second) {
  const Tensor step = space.manifold_or_flat()->frame_log(first, second);
  return space.from_vectors(
      concatenate({space.to_vectors(first), space.to_vectors(second), abs(step), norm(step, Axis::keep)},
                  -1) /
      2);
}

}  // namespace horo
