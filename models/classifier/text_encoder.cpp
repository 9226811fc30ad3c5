#include <cmath>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/classifier/text_encoder.hpp>

namespace horo {

TextEncoder::TextEncoder(const LayerContext& context, const Vocabularies& known, const Options& options)
    : Layer(context), pooling_(pooling_of(options)), word_dropout_(options.number("word_dropout")) {
  const Index dim = input().dim;
  require_memory_to_train(
      context.where, {known.words.size() + known.pairs.size() + known.subwords.size(), dim}, context.dtype);
  const double spread = options.number("word_length") / std::sqrt(dim);
  words_ = add_parameter("words",
                         Tensor::normal({known.words.size(), dim}, spread, *context.random, context.dtype));
  if (known.pairs.size() > 1)
    pairs_ = add_parameter("pairs", Tensor::zeros({known.pairs.size(), dim}, context.dtype));
  if (known.subwords.size() > 1)
    subwords_ = add_parameter("subwords", Tensor::zeros({known.subwords.size(), dim}, context.dtype));
  layers_ = &add_child("encoder", std::make_unique<Sequential>(context.taking({dim, context.manifold}),
                                                               options.sections("encoder")));
  gives(layers_->output());
}

Tensor TextEncoder::forward(const Tensor& x, const Pass& pass) {
  return pool_sequences(layers_->forward(layers_->input().from_vectors(x), pass), pooling_, pass.mask);
}

Tensor TextEncoder::vectors_of_spellings(const EncodedTexts& texts, std::span<const Index> spellings) const {
  std::vector<Index> words;
  std::vector<Index> subwords;
  std::vector<Index> owners;
  std::vector<double> weights;
  for (const Index number : spellings) {
    const EncodedTexts::Spelling& spelling = texts.spelling(number);
    subwords.insert(subwords.end(), spelling.subwords.begin(), spelling.subwords.end());
    owners.resize(subwords.size(), std::ssize(words));
    words.push_back(spelling.word);
    weights.push_back(1 / std::max(static_cast<double>(spelling.subwords.size()), 1.0));
  }
  const Tensor own = gather_rows(words_, words);
  if (subwords.empty()) return own;
  return own + sum_rows(gather_rows(subwords_, subwords), owners, own.rows()) *
                   Tensor({own.rows(), 1}, weights, own.dtype());
}

// A dropped token is an unknown word, and so are its two pairs. That also trains the vector of unknown words.
Tensor TextEncoder::encode(const EncodedTexts& texts, std::span<const Index> rows, const Pass& pass) {
  std::vector<Index> lengths(rows.size());
  std::ranges::transform(rows, lengths.begin(), [&](Index row) { return std::ssize(texts[row]); });
  const Shape shape{std::ssize(rows), std::ranges::max(lengths)};
  std::vector<Index> spellings(shape.size());
  std::vector<Index> pairs(shape.size());
  const std::uint64_t seed = pass.training() ? pass.batch_seed() : 0;
  for (Index i = 0; i < shape[0]; ++i) {
    Random draws(Random::bits_at(seed, pass.first_row + i));
    Index position = i * shape[1];
    bool follows_dropped = false;
    for (const EncodedTexts::Step& step : texts[rows[i]]) {
      const bool is_dropped = pass.training() && draws.uniform() < word_dropout_;
      if (!is_dropped) spellings[position] = step.spelling;
      if (!is_dropped && !follows_dropped) pairs[position] = step.pair;
      follows_dropped = is_dropped;
      ++position;
    }
  }
  std::vector<Index> distinct = spellings;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  for (Index& number : spellings) number = std::ranges::lower_bound(distinct, number) - distinct.begin();
  Tensor vectors = gather_rows(vectors_of_spellings(texts, distinct), spellings);
  if (pairs_.defined()) vectors = vectors + gather_rows(pairs_, pairs);
  Pass masked = pass;
  masked.mask = length_mask(lengths, shape[1]);
  return forward(reshape(vectors, shape.appended(input().dim)), masked);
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
