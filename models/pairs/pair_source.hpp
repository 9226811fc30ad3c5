#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/models/data_parallel.hpp>
#include <horo/models/pairs/examples.hpp>

namespace horo {

/// The source of an epoch's examples, in blocks that threads can draw independently.
class PairSource {
 public:
  virtual ~PairSource() = default;
  /// Fixes the order of an epoch, and returns its number of blocks, of about `block_size` examples each.
  virtual Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                            DataParallel* parallel) = 0;
  virtual void draw(Index block, Random& random, Examples& examples) const = 0;
  /// What `draw` gives for `count` blocks from `first`, each with Random(seed + block). By default the host
  /// draws them, and they are uploaded.
  virtual DrawnBlocks draw_for(kernels::Launch& on, Index first, Index count, std::uint64_t seed) const;
  virtual Index negatives() const = 0;
};

}  // namespace horo
