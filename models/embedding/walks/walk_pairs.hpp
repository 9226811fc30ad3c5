#pragma once

#include <horo/framework/core/weighted_draw.hpp>
#include <horo/models/embedding/walks/walker.hpp>
#include <horo/models/pairs/pair_training.hpp>

namespace horo {

/// How often each node is visited by seeded walks, the same number from each start.
std::vector<double> count_visits(const Walker& walker, const NodeTypes& types, Index nodes, Index length);

/// The pairs of nodes that are near each other in a walk, in both orders. Each block generates its own walks,
/// which are not stored. A negative is never the anchor, one of its neighbours, or in its window.
class WalkPairs final : public PairSource {
 public:
  static std::vector<Option> options();
  /// The graph and its types must outlive this object. Throws if no pair has a negative.
  WalkPairs(const Options& options, const Adjacency& graph, const NodeTypes& types);

  Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                    DataParallel* parallel) override;
  void draw(Index block, Random& random, Examples& examples) const override;
  Index negatives() const override { return negatives_; }

  const std::vector<double>& visits() const { return visits_; }

 private:
  /// A filter of an anchor's context, indexed by the low bits of node numbers, which avoids most searches.
  using Marks = std::array<bool, 4096>;
  static constexpr Index most_to_mark = 128;

  void add_examples(Node anchor, std::span<const Node> window, Marks& marked, Random& random,
                    Examples& examples) const;
  /// `pool` is the type to draw from; `types_.size()` means any type.
  Node frequent_node(Index pool, Random& random) const {
    const Index index = frequent_[pool](random);
    return pool < types_.size() ? types_.members(pool)[index] : static_cast<Node>(index);
  }
  Node allowed_negative(Node anchor, std::span<const Node> window, Index pool, Random& random) const;
  bool is_context(Node node, Node anchor, std::span<const Node> window) const;

  const Adjacency& graph_;
  const NodeTypes& types_;
  Walker walker_;
  Index walks_;
  Index length_;
  Index window_;
  Index negatives_;
  double same_type_;
  std::vector<Node> starts_;
  std::vector<double> visits_;
  /// One for the members of each type, and a last one for all nodes.
  std::vector<WeightedDraw> frequent_;
  std::vector<Node> order_;
  Index walks_per_block_ = 1;
};

}  // namespace horo
