#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/models/walks/walk_pairs.hpp>

namespace horo {

std::vector<double> count_visits(const Walker& walker, const NodeTypes& types, Index nodes, Index length) {
  // Enough for steady shares in a small graph.
  constexpr Index fewest_walks = 20'000;
  const std::vector<Node> starts = walker.starts();
  std::vector<double> visits(nodes);
  std::vector<Index> counts(types.size());
  std::vector<Node> walk;
  Random random(0, "visits");
  for (Index made = 0; made < fewest_walks && !starts.empty(); made += std::ssize(starts)) {
    for (const Node start : starts) {
      walker.walk(start, length, random, counts, walk);
      for (const Node node : walk) ++visits[node];
    }
  }
  return visits;
}

std::vector<Option> WalkPairs::options() {
  return Walker::options() +
         std::vector<Option>{
             {"walks", type::integer(1, 10'000), "10",
              "The walks from each node in an epoch. Each epoch makes new ones."},
             {"length", type::integer(2, 10'000), "80", "The nodes in a walk."},
             {"window", type::integer(1, 100), "5",
              "Nodes at most so many steps apart in a walk are a pair."},
             {"negatives", type::integer(1, 1000), "20", "The nodes that each pair is set against."},
             {"frequency_power", type::non_negative(), "0.75",
              "They are drawn in proportion to how often walks meet them, to this power."},
             {"same_type", type::share(), "0",
              "The share of them that have the type of the pair's second node."},
         };
}

WalkPairs::WalkPairs(const Options& options, const Adjacency& graph, const NodeTypes& types)
    : graph_(graph),
      types_(types),
      walker_(Walker::from(options, graph, types)),
      walks_(options.integer("walks")),
      length_(options.integer("length")),
      window_(options.integer("window")),
      negatives_(options.integer("negatives")),
      same_type_(options.number("same_type")),
      starts_(walker_.starts()),
      visits_(count_visits(walker_, types, graph.nodes(), length_)) {
  if (std::ranges::none_of(starts_, [&](Node node) { return graph.strangers(node) > 0; }))
    throw InputError(
        "no negatives exist: each node is related to all others, expected some pair that is not");
  // Each counts as met once more, so that every type has weight.
  std::vector<double> weights = visits_;
  const double most = 1 + std::ranges::max(visits_);
  for (double& weight : weights)
    weight = std::max(std::pow((weight + 1) / most, options.number("frequency_power")), 1e-300);
  for (Index type = 0; type < types.size(); ++type) {
    const std::vector<Node>& members = types.members(type);
    frequent_.emplace_back(picked(weights, std::vector<Index>(members.begin(), members.end())));
  }
  frequent_.emplace_back(weights);
}

Index WalkPairs::start_epoch(const PointTable& /*points*/, Index block_size, bool /*burn_in*/,
                             Random& random) {
  order_ = starts_;
  random.shuffle(order_);
  walks_per_block_ = divide_up(block_size, 2 * std::min(window_, length_) * length_);
  return divide_up(walks_ * std::ssize(order_), walks_per_block_);
}

// In a small graph a window may hold nearly every node. The last resort is then any that is not a neighbour.
Node WalkPairs::negative_for(Node anchor, std::span<const Node> window, Index pool, Random& random) const {
  constexpr int tries = 8;
  for (int attempt = 0; attempt < 2 * tries; ++attempt) {
    const bool is_typed = pool < types_.size() && attempt < tries;
    const Node node = is_typed ? types_.members(pool)[frequent_[pool](random)]
                               : static_cast<Node>(frequent_.back()(random));
    // The list of a hub is slow to search, and that of the other node tells the same.
    const Edge edge = graph_.degree(anchor) <= 16 ? Edge{anchor, node} : Edge{node, anchor};
    if (std::ranges::count(window, node) == 0 && !graph_.contains(edge)) return node;
  }
  return graph_.stranger(anchor, random.below(graph_.strangers(anchor)));
}

void WalkPairs::draw(Index block, Random& block_random, Examples& examples) const {
  Random random = block_random.fork();  // a local copy stays in registers
  examples.negatives = negatives_;
  examples.nodes.clear();
  std::vector<Index> counts(types_.size());
  std::vector<Node> walk;
  const Index end = std::min((block + 1) * walks_per_block_, walks_ * std::ssize(order_));
  for (Index number = block * walks_per_block_; number < end; ++number) {
    walker_.walk(order_[number % std::ssize(order_)], length_, random, counts, walk);
    for (Index place = 0; place < std::ssize(walk); ++place) {
      const Node anchor = walk[place];
      if (graph_.strangers(anchor) == 0) continue;
      const std::span<const Node> window(walk.begin() + std::max<Index>(0, place - window_),
                                         walk.begin() + std::min(std::ssize(walk), place + window_ + 1));
      for (const Node positive : window) {
        if (positive == anchor) continue;
        examples.nodes.insert(examples.nodes.end(), {anchor, positive});
        const auto typed =
            static_cast<Index>(same_type_ * static_cast<double>(negatives_) + random.uniform());
        for (Index k = 0; k < negatives_; ++k)
          examples.nodes.push_back(
              negative_for(anchor, window, k < typed ? types_.of(positive) : types_.size(), random));
      }
    }
  }
}

}  // namespace horo
