#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/means.hpp>
#include <horo/layers/sequence/sequences.hpp>

namespace horo {
namespace {

const std::vector<std::string>& pooling_names() {
  static const std::vector<std::string> names{"mean", "frechet", "max", "first", "last"};
  return names;
}

Tensor pooled(const Sequences& batch, SequencePooling pooling) {
  const Space space{batch.values.width(), batch.values.manifold()};
  if (pooling == SequencePooling::max)
    return space.from_vectors(
        max(where(as_column(batch.mask), space.to_vectors(batch.values), -HUGE_VAL), 1));
  if (pooling == SequencePooling::first || pooling == SequencePooling::last) {
    std::vector<Index> rows = argmax(pooling == SequencePooling::first ? batch.mask : cumsum(batch.mask, 1));
    for (Index i = 0; i < batch.count; ++i) rows[i] += i * batch.steps;
    return gather_rows(reshape(batch.values, {batch.count * batch.steps, space.dim}), rows);
  }
  const Mean mean = pooling == SequencePooling::frechet ? Mean::frechet : Mean::midpoint;
  return mean_of_points(batch.values.on(space.manifold_or_flat()), batch.mask, mean).on(space.manifold);
}

}  // namespace

Tensor length_mask(std::span<const Index> lengths, Index steps) {
  for (const Index length : lengths) {
    if (length < 0 || length > steps)
      throw InputError("length_mask: received the length {}, expected 0 to {}", length, steps);
  }
  return Tensor::arange(steps) < as_column(Tensor::of_indices(lengths));
}

PaddedSequences pad_sequences(const std::vector<std::vector<Index>>& sequences) {
  std::vector<Index> lengths(sequences.size());
  std::ranges::transform(sequences, lengths.begin(), std::ranges::ssize);
  const Index steps = lengths.empty() ? 0 : std::ranges::max(lengths);
  const Tensor items = Tensor::zeros({std::ssize(sequences), steps}, DType::int64);
  for (Index i = 0; i < std::ssize(sequences); ++i)
    std::ranges::copy(sequences[i], items.data<Index>() + i * steps);
  return {items, length_mask(lengths, steps)};
}

Sequences::Sequences(const Tensor& x, const Pass& pass) : steps(x.rank() > 2 ? x.shape()[-2] : pass.steps) {
  if (steps == 0 || x.rows() % steps != 0) {
    throw InputError(
        "received rows of shape {}, expected sequences [count, steps, dim]; in YAML, put this layer in a "
        "text classifier's encoder, or in a sequence layer",
        to_string(x.shape()));
  }
  count = x.rows() / steps;
  values = reshape(x, {count, steps, x.width()});
  if (!pass.mask.defined()) {
    mask = Tensor::full({count, steps}, 1, DType::boolean);
  } else if (pass.mask.dtype() == DType::boolean && pass.mask.size() == x.rows() &&
             pass.mask.width() == steps) {
    mask = pass.mask.view({count, steps});
  } else {
    throw InputError("received a mask of {} {}, expected boolean [{}, {}]", name_of(pass.mask.dtype()),
                     to_string(pass.mask.shape()), count, steps);
  }
}

Tensor pool_sequences(const Tensor& x, SequencePooling pooling, const Tensor& mask) {
  const Sequences batch(x, {.mask = mask, .steps = x.shape()[-2]});
  if (!all(any(batch.mask, 1)))
    throw InputError("pool_sequences: received a sequence that is all padding, expected at least one step");
  return reshape(pooled(batch, pooling), x.shape().without(-2));
}

Option pool_option(std::string fallback) {
  return {"pool", type::choice(pooling_names()), std::move(fallback),
          "How the steps become one row: their midpoint, their Fréchet mean, the largest of each coordinate, "
          "or one step."};
}

SequencePooling pooling_of(const Options& options) {
  return static_cast<SequencePooling>(std::ranges::find(pooling_names(), options.text("pool")) -
                                      pooling_names().begin());
}

RowsAsSequences::RowsAsSequences(const LayerContext& context, Index steps, const AddLayers& add,
                                 SequencePooling pooling)
    : Layer(context), pooling_(pooling) {
  takes_vectors();
  if (steps < 1 || input().dim % steps != 0)
    throw InputError("{}: received {}, expected a multiple of its {} steps", context.where,
                     input().description(), steps);
  auto inner = std::make_unique<Sequential>(context.taking({input().dim / steps}));
  add(*inner);
  gives(inner->output());
  inner_ = &add_child("layers", std::move(inner));
}

Tensor RowsAsSequences::forward(const Tensor& x, const Pass& pass) {
  const Index width = inner_->input().dim;
  Pass of_steps = pass;
  of_steps.mask = {};
  return pool_sequences(
      inner_->forward(reshape(x, x.shape().with(-1, input().dim / width).appended(width)), of_steps),
      pooling_);
}

void register_sequences(Registry& registry) {
  registry.add<LayerKind>(
      "sequence", "Takes each row as a sequence, runs layers on it, and pools. Vectors to vectors or points.",
      {{"steps", type::integer(1), Option::required,
        "The number of equal parts in a row, which follow one another."},
       layers_option("Layers for the sequence, whose steps are plain vectors."),
       pool_option("last")},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<RowsAsSequences>(context, options.integer("steps"),
                                                 layers_at(options, "layers"), pooling_of(options));
      });
}

}  // namespace horo
