#pragma once

#include <horo/models/pairs/pair_source.hpp>

namespace horo {

/// Makes false pairs from true ones, by replacing one of their ends.
class FalsePairs {
 public:
  /// It never gives one of `true_pairs`, which lead from a child to a parent.
  explicit FalsePairs(Adjacency true_pairs) : upward_(std::move(true_pairs)), downward_(upward_.reversed()) {}

  bool is_false(Edge pair) const { return pair.from != pair.to && !upward_.contains(pair); }
  /// An even `turn` replaces the parent with any node, and an odd one the child. Where no node will do, the
  /// other end is replaced, or at last the pair is reversed.
  Edge draw(Edge pair, Index turn, Random& random) const;
  /// Ten for each pair, as in the test sets of Ganea, Bécigneul and Hofmann (2018).
  std::vector<Edge> for_scoring(std::span<const Edge> pairs, Random& random) const;

 private:
  Adjacency upward_;
  Adjacency downward_;
};

/// Examples for a ConeLoss.
class ConePairs final : public PairSource {
 public:
  /// Each of `pairs` comes with `negatives` false ones. In the fraction `siblings` of those, the false parent
  /// is a sibling of one of the pair. `parents` must outlive this object.
  ConePairs(std::vector<Edge> pairs, const Adjacency& parents, FalsePairs false_pairs, Index negatives,
            double siblings);

  Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                    DataParallel* parallel) override;
  void draw(Index block, Random& random, Examples& examples) const override;
  /// Both ends of each false pair count.
  Index negatives() const override { return 2 * negatives_; }

 private:
  Edge false_pair(Edge pair, Index turn, Random& random) const;

  std::vector<Edge> pairs_;
  const Adjacency& parents_;
  Adjacency children_;
  FalsePairs false_pairs_;
  Index negatives_;
  double siblings_;

  std::vector<Edge> order_;
  Index block_size_ = 1;
};

}  // namespace horo
