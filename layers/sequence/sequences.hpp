#pragma once

#include <horo/layers/sequential.hpp>

// A batch of sequences is [..., steps, dim], padded to one length. `Pass::mask` says which steps count.
// Inputs at the other steps must be finite, and outputs there mean nothing.
namespace horo {

/// The boolean mask [lengths, steps] of sequences that are padded at their ends.
Tensor length_mask(std::span<const Index> lengths, Index steps);

struct PaddedSequences {
  /// int64 [sequences, steps], with 0 after each one's end.
  Tensor items;
  Tensor mask;
};
/// Sequences of item numbers, such as tokens, as one batch.
PaddedSequences pad_sequences(const std::vector<std::vector<Index>>& sequences);

/// The input of a layer for sequences, whether or not `Sequential` has joined its leading axes.
struct Sequences {
  Sequences(const Tensor& x, const Pass& pass);

  Index count;
  Index steps;
  /// [count, steps, dim].
  Tensor values;
  /// Boolean [count, steps].
  Tensor mask;
};

/// How the steps of a sequence become one row: their midpoint, their Fréchet mean, the largest of each
/// coordinate in the tangent space, or the first or last step that counts.
enum class SequencePooling : std::uint8_t { mean, frechet, max, first, last };

/// From vectors or points [..., steps, dim] to [..., dim].
Tensor pool_sequences(const Tensor& x, SequencePooling pooling, const Tensor& mask = {});

/// The option `pool`, and its value.
Option pool_option(std::string fallback);
SequencePooling pooling_of(const Options& options);

/// Takes each row as a sequence of equal parts, runs layers on it, and pools the result.
class RowsAsSequences : public Layer {
 public:
  RowsAsSequences(const LayerContext& context, Index steps, const AddLayers& add, SequencePooling pooling);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Layer* inner_;
  SequencePooling pooling_;
};

/// Part of `standard_registry`.
void register_sequences(Registry& registry);

}  // namespace horo
