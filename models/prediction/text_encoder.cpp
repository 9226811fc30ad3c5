#include <cmath>

#include <horo/framework/ops/ops.hpp>
#include <horo/models/prediction/text_encoder.hpp>

namespace horo {

namespace {

// A dropped token is an unknown word, and so are its two pairs. That also trains the vector of unknown words.
void drop_words(std::vector<EncodedTexts::Step>& steps, double rate, Random draws) {
  for (std::size_t t = 0; t < steps.size(); ++t) {
    if (draws.uniform() >= rate) continue;
    steps[t] = {};
    if (t + 1 < steps.size()) steps[t + 1].pair = Vocabulary::unknown;
  }
}

}  // namespace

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
  Tensor own = gather_rows(words_, words);
  if (subwords.empty()) return own;
  return own + sum_rows(gather_rows(subwords_, subwords), owners, own.rows()) *
                   Tensor({own.rows(), 1}, weights, own.dtype());
}

// The few longest texts of a file share a batch with much shorter ones. Those are encoded apart, and not
// padded.
Tensor TextEncoder::encode(const EncodedTexts& texts, std::span<const Index> rows, const Pass& pass) {
  constexpr Index free_padding = 512;
  const std::uint64_t seed = pass.training() ? pass.batch_seed() : 0;
  const auto length_at = [&](Index position) { return std::ssize(texts[rows[position]]); };
  std::vector<Index> order = indices(std::ssize(rows));
  std::ranges::stable_sort(order, std::greater{}, length_at);
  std::vector<Tensor> parts;
  for (auto position = order.begin(); position != order.end();) {
    const Index longest = length_at(*position);
    std::vector<std::vector<EncodedTexts::Step>> group;
    for (Index padding = 0; position != order.end(); ++position) {
      padding += 2 * length_at(*position) < longest ? longest - length_at(*position) : 0;
      if (padding > free_padding) break;
      group.push_back(texts[rows[*position]]);
      if (pass.training())
        drop_words(group.back(), word_dropout_, Random(Random::bits_at(seed, pass.first_row + *position)));
    }
    parts.push_back(encode_together(texts, group, pass));
  }
  return take(concatenate(parts, 0), argsort(Tensor::of_indices(order)), 0);
}

Tensor TextEncoder::encode_together(const EncodedTexts& texts,
                                    const std::vector<std::vector<EncodedTexts::Step>>& group,
                                    const Pass& pass) {
  const auto padded = [&](std::int32_t EncodedTexts::Step::* member) {
    std::vector<std::vector<Index>> numbers(group.size());
    for (std::size_t i = 0; i < group.size(); ++i)
      std::ranges::transform(group[i], std::back_inserter(numbers[i]), std::mem_fn(member));
    return pad_sequences(numbers);
  };
  const auto [spellings, mask] = padded(&EncodedTexts::Step::spelling);
  std::vector<Index> distinct = spellings.to_indices();
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  for (Index& number : spellings.values<Index>())
    number = std::ranges::lower_bound(distinct, number) - distinct.begin();
  Tensor vectors = take(vectors_of_spellings(texts, distinct), spellings, 0);
  if (pairs_.defined()) vectors = vectors + take(pairs_, padded(&EncodedTexts::Step::pair).items, 0);
  Pass masked = pass;
  masked.mask = mask;
  return forward(vectors, masked);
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
