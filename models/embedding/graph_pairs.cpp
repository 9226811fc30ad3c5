#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/models/embedding/graph_pairs.hpp>

namespace horo {

namespace {
double knob(const char* name, double value) {
  const char* given = std::getenv(name);
  return given ? std::atof(given) : value;
}

// A dead end leads to itself, which spares each step a branch.
Adjacency onward_steps(const Graph& graph) {
  const Adjacency steps = graph.kind.closed ? graph.parents.reversed() : graph.neighbours();
  std::vector<Edge> edges = steps.edges();
  for (Node node = 0; node < steps.nodes(); ++node) {
    if (steps.degree(node) == 0) edges.push_back({node, node});
  }
  return {steps.nodes(), edges};
}

}  // namespace

std::vector<Option> NegativeMix::options() {
  return {
      {"negatives", type::integer(1, 10'000), "50", "The unrelated nodes that each pair is set against."},
      {"near", type::share(), "0.2", "The share of them found a step or two from the node's relatives."},
      {"popular", type::share(), "0.2",
       "The share drawn by how many relatives they have. The rest are uniform."},
  };
}

NegativeMix NegativeMix::from(const Options& options) {
  const NegativeMix mix{options.integer("negatives"), options.number("near"), options.number("popular")};
  if (mix.near + mix.popular > 1)
    throw InputError("{}: near and popular add up to {}, expected at most 1", options.where("popular"),
                     mix.near + mix.popular);
  return mix;
}

GraphPairs::GraphPairs(const Graph& graph, std::vector<Edge> pairs, std::vector<double> weights,
                       const NegativeMix& mix)
    : related_(graph.pairs),
      onward_(onward_steps(graph)),
      pairs_(std::move(pairs)),
      weights_(std::move(weights)),
      mix_(mix) {
  // An anchor that is related to every node has nothing to be told from.
  std::size_t kept = 0;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (related_.strangers(pairs_[i].from) == 0) continue;
    if (!weights_.empty()) weights_[kept] = weights_[i];
    pairs_[kept++] = pairs_[i];
  }
  pairs_.resize(kept);
  weights_.resize(std::min(kept, weights_.size()));
  if (pairs_.empty())
    throw InputError(
        "no negatives exist: each node is related to all others, expected some pair that is not");

  std::vector<double> popularity(graph.nodes());
  for (const Edge& pair : related_.edges()) ++popularity[pair.to];
  for (double& count : popularity) count = std::pow(count, 0.75);
  popular_ = WeightedDraw(popularity);
}

Index GraphPairs::start_epoch(Index block_size, bool burn_in, Random& random) {
  block_size_ = block_size;
  burn_in_ = burn_in;
  order_ = pairs_;
  if (!weights_.empty()) {
    // A heavy pair comes more often. A longer step for it would overshoot.
    const WeightedDraw draw_pair(weights_);
    for (Edge& pair : order_) pair = pairs_[draw_pair(random)];
  }
  random.shuffle(order_);
  return divide_up(std::ssize(order_), block_size);
}

void GraphPairs::draw(Index block, Random& shared_random, Examples& examples) const {
  Random random = shared_random.fork();  // a local copy stays in registers
  const auto pairs = std::span(order_).subspan(
      block * block_size_, std::min(block_size_, std::ssize(order_) - block * block_size_));
  const auto count = static_cast<double>(mix_.count);
  examples.negatives = mix_.count;
  examples.nodes.resize(pairs.size() * examples.width());
  Marks marks{};
  Node* next = examples.nodes.data();
  for (const Edge& pair : pairs) {
    const auto [anchor, positive] = pair;
    if (&pair != &pairs.back()) __builtin_prefetch(related_[(&pair)[1].from].data());
    *next++ = anchor;
    *next++ = positive;
    // Rounded at random, so that the shares hold for few negatives too.
    const double rounding = random.uniform();
    const auto near = burn_in_ ? 0 : static_cast<Index>(mix_.near * count + rounding);
    const auto popular =
        burn_in_ ? mix_.count
                 : std::min(mix_.count, static_cast<Index>((mix_.near + mix_.popular) * count + rounding));
    draw_near(anchor, {next, next + near}, random);
    Index k = near;
    for (; k < popular; ++k) next[k] = static_cast<Node>(popular_(random));
    for (; k < mix_.count; ++k) next[k] = static_cast<Node>(random.below(related_.nodes()));
    replace_relatives(anchor, {next, next + mix_.count}, marks, random);
    next += mix_.count;
  }
}

// Short walks from the anchor's relatives. They go in step, so that their reads of memory overlap.
void GraphPairs::draw_near(Node anchor, std::span<Node> nodes, Random& random) const {
  const std::span<const Node> relatives = related_[anchor];
  for (Node& node : nodes) {
    const Index start = random.below(std::ssize(relatives) + 1);
    node = start < std::ssize(relatives) ? relatives[start] : anchor;
  }
  // Each step is taken by half of those that took the one before.
  static const int most_steps = int(knob("STEPS", 3));
  for (int step = 0; step < most_steps; ++step) {
    for (Node& node : nodes) node = onward_[node][random.below(onward_.degree(node))];
    nodes = nodes.first((nodes.size() + (random.bits() & 1U)) / 2);
  }
}

void GraphPairs::replace_relatives(Node anchor, std::span<Node> negatives, Marks& marked,
                                   Random& random) const {
  constexpr std::size_t most_to_mark = 256;
  const std::span<const Node> relatives = related_[anchor];
  const bool is_hub = relatives.size() > most_to_mark;
  const auto mark_all = [&](bool value) {
    for (const Node relative : relatives.first(is_hub ? 0 : relatives.size()))
      marked[relative % marked.size()] = value;
  };
  const auto is_barred = [&](Node node) {
    return node == anchor ||
           ((is_hub || marked[node % marked.size()]) && std::ranges::binary_search(relatives, node));
  };
  mark_all(true);
  for (Node& node : negatives) {
    if (!is_barred(node)) [[likely]]
      continue;
    node = static_cast<Node>(random.below(related_.nodes()));
    if (is_barred(node)) node = related_.stranger(anchor, random.below(related_.strangers(anchor)));
  }
  mark_all(false);
}

}  // namespace horo
