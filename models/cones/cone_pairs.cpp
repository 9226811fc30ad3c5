#include <algorithm>

#include <horo/models/cones/cone_pairs.hpp>

namespace horo {

Edge FalsePairs::draw(Edge pair, Index turn, Random& random) const {
  const Index false_parents = upward_.non_neighbours(pair.from);
  const Index false_children = downward_.non_neighbours(pair.to);
  if (false_parents > 0 && (turn % 2 == 0 || false_children == 0))
    return {pair.from, upward_.non_neighbour(pair.from, random.below(false_parents))};
  if (false_children > 0) return {downward_.non_neighbour(pair.to, random.below(false_children)), pair.to};
  return {pair.to, pair.from};
}

std::vector<Edge> FalsePairs::for_scoring(std::span<const Edge> pairs, Random& random) const {
  constexpr Index each = 10;
  std::vector<Edge> all(pairs.size() * each);
  for (Index i = 0; i < std::ssize(all); ++i) all[i] = draw(pairs[i / each], i, random);
  return all;
}

ConePairs::ConePairs(std::vector<Edge> pairs, const Adjacency& parents, FalsePairs false_pairs,
                     Index negatives, double siblings)
    : pairs_(std::move(pairs)),
      parents_(parents),
      children_(parents.reversed()),
      false_pairs_(std::move(false_pairs)),
      negatives_(negatives),
      siblings_(siblings) {}

Index ConePairs::start_epoch(const PointSet& /*points*/, Index block_size, bool /*burn_in*/, Random& random,
                             DataParallel* /*parallel*/) {
  block_size_ = block_size;
  order_ = pairs_;
  random.shuffle(order_);
  return divide_up(std::ssize(order_), block_size);
}

Edge ConePairs::false_pair(Edge pair, Index turn, Random& random) const {
  const auto any_of = [&](std::span<const Node> nodes) { return nodes[random.below(std::ssize(nodes))]; };
  const Node end = turn % 2 == 0 ? pair.to : pair.from;
  if (random.uniform() < siblings_ && parents_.degree(end) > 0) {
    const Edge near_miss{pair.from, any_of(children_[any_of(parents_[end])])};
    if (false_pairs_.is_false(near_miss)) return near_miss;
  }
  return false_pairs_.draw(pair, turn, random);
}

void ConePairs::draw(Index block, Random& random, Examples& examples) const {
  examples.negatives = negatives();
  examples.nodes.clear();
  for (Index i = block * block_size_; i < std::min((block + 1) * block_size_, std::ssize(order_)); ++i) {
    for (Index k = 0; k <= negatives_; ++k) {
      const Edge pair = k == 0 ? order_[i] : false_pair(order_[i], i + k, random);
      examples.nodes.push_back(pair.from);
      examples.nodes.push_back(pair.to);
    }
  }
}

}  // namespace horo
