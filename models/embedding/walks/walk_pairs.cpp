#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/models/embedding/walks/walk_pairs.hpp>

namespace horo {

std::vector<double> count_visits(const Walker& walker, const NodeTypes& types, Index nodes, Index length) {
  // Enough for stable visit frequencies in a small graph.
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
              "Nodes at most this many steps apart in a walk form a pair."},
             {"negatives", type::integer(1, 1000), "20", "The number of negatives for each pair."},
             {"frequency_power", type::non_negative(), "0.75",
              "Negatives are drawn in proportion to how often walks visit them, raised to this power."},
             {"same_type", type::fraction(), "0",
              "The fraction of the negatives that are drawn from the type of the pair's second node."},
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
  if (std::ranges::none_of(starts_, [&](Node node) { return graph.non_neighbours(node) > 0; }))
    throw InputError(
        "no negatives exist: each node is related to all others, expected some pair that is not");
  // One visit is added to each node, so that every type has a positive weight.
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

Index WalkPairs::start_epoch(const PointSet& /*points*/, Index block_size, bool /*burn_in*/, Random& random,
                             DataParallel* /*parallel*/) {
  order_ = starts_;
  random.shuffle(order_);
  walks_per_block_ = divide_up(block_size, 2 * std::min(window_, length_) * length_);
  return divide_up(walks_ * std::ssize(order_), walks_per_block_);
}

// In a small graph a window may hold nearly every node, so the last resort is any non-neighbour.
Node WalkPairs::allowed_negative(Node anchor, std::span<const Node> window, Index pool,
                                 Random& random) const {
  constexpr int tries = 8;
  for (int attempt = 0; attempt < 2 * tries; ++attempt) {
    const Node node = frequent_node(attempt < tries ? pool : types_.size(), random);
    if (!is_context(node, anchor, window)) return node;
  }
  return graph_.non_neighbour(anchor, random.below(graph_.non_neighbours(anchor)));
}

// A hub's adjacency list is slow to search, and the other node's list gives the same answer.
bool WalkPairs::is_context(Node node, Node anchor, std::span<const Node> window) const {
  return std::ranges::count(window, node) > 0 ||
         graph_.contains(graph_.degree(anchor) <= most_to_mark ? Edge{anchor, node} : Edge{node, anchor});
}

void WalkPairs::add_examples(Node anchor, std::span<const Node> window, Marks& marked, Random& random,
                             Examples& examples) const {
  const bool is_hub = graph_.degree(anchor) > most_to_mark;
  const auto mark_context = [&](bool value) {
    for (const auto nodes : {window, graph_[anchor].first(is_hub ? 0 : graph_.degree(anchor))}) {
      for (const Node node : nodes) marked[node % marked.size()] = value;
    }
  };
  mark_context(true);
  for (const Node positive : window) {
    if (positive == anchor) continue;
    examples.nodes.insert(examples.nodes.end(), {anchor, positive});
    examples.nodes.resize(examples.nodes.size() + negatives_);
    const std::span<Node> negatives = std::span(examples.nodes).last(negatives_);
    const auto typed = static_cast<Index>(same_type_ * static_cast<double>(negatives_) + random.uniform());
    const auto pool = [&, own = Index{types_.of(positive)}](Index k) {
      return k < typed ? own : types_.size();
    };
    // All are drawn before any is checked, so that their memory reads overlap.
    for (Index k = 0; k < negatives_; ++k) negatives[k] = frequent_node(pool(k), random);
    for (Index k = 0; k < negatives_; ++k) {
      if ((is_hub || marked[negatives[k] % marked.size()]) && is_context(negatives[k], anchor, window))
        negatives[k] = allowed_negative(anchor, window, pool(k), random);
    }
  }
  mark_context(false);
}

void WalkPairs::draw(Index block, Random& block_random, Examples& examples) const {
  Random random = block_random.fork();  // a local copy stays in registers
  examples.negatives = negatives_;
  examples.nodes.clear();
  std::vector<Index> counts(types_.size());
  std::vector<Node> walk;
  Marks marked{};
  const Index end = std::min((block + 1) * walks_per_block_, walks_ * std::ssize(order_));
  for (Index number = block * walks_per_block_; number < end; ++number) {
    walker_.walk(order_[number % std::ssize(order_)], length_, random, counts, walk);
    for (Index position = 0; position < std::ssize(walk); ++position) {
      const Node anchor = walk[position];
      if (graph_.non_neighbours(anchor) == 0) continue;
      const std::span<const Node> window(walk.begin() + std::max<Index>(0, position - window_),
                                         walk.begin() + std::min(std::ssize(walk), position + window_ + 1));
      add_examples(anchor, window, marked, random, examples);
    }
  }
}

}  // namespace horo
