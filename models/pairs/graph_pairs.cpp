#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/models/pairs/graph_pairs.hpp>

namespace horo {
namespace {

void prefetch_start(std::span<const Node> nodes) {
  constexpr std::size_t line = 64 / sizeof(Node);
  for (std::size_t k = 0; k < 4 * line; k += line) __builtin_prefetch(&nodes[std::min(k, nodes.size() - 1)]);
}

std::unique_ptr<PairOrder> order_of_all(const Adjacency& pairs, std::vector<double> weights,
                                        const PairSampling& sampling) {
  if (weights.empty() && pairs.size() > sampling.shuffle_limit) return sampled_pairs(pairs, sampling.balance);
  return shuffled_pairs(pairs, pairs.edges(), std::move(weights), sampling.balance);
}

}  // namespace

std::vector<Option> PairSampling::options() {
  return {
      {"negatives", type::integer(1, 10'000), "23",
       "The number of negatives (unrelated nodes) for each pair."},
      {"hard", type::fraction(), "0.3",
       "The fraction of the negatives that are hard: unrelated nodes that lie near the node."},
      {"hard_pool", type::integer(1, 1000), "32", "How many hard negatives are tracked for each node."},
      {"hard_limit", type::integer(0), "0",
       "A node with more relatives than this gets proportionally fewer hard negatives, since the same few "
       "would otherwise meet all of its pairs. 0 is no limit."},
      {"popular", type::fraction(), "0.2",
       "The fraction of the negatives that are drawn by their number of relatives. The rest are uniform."},
      {"balance", type::non_negative(), "0.5",
       "Each pair is weighted by its node's number of pairs to the power -balance: 0 weights all pairs "
       "equally, and 1 all nodes."},
      {"shuffle_limit", type::integer(0), Option::unset,
       "With more pairs than this and no weights, an epoch samples as many instead of shuffling them, which "
       "needs no list of them in memory."},
      {"two_step", type::fraction(), "0",
       "The fraction of the pairs in which a neighbour's neighbour replaces the neighbour, which helps to "
       "predict a network's links."},
  };
}

PairSampling PairSampling::from(const Options& options) {
  PairSampling sampling{options.integer("negatives"), options.number("hard"),
                        options.integer("hard_pool"), options.number("popular"),
                        options.number("two_step"),   options.number("balance"),
                        options.integer("hard_limit")};
  if (options.has("shuffle_limit")) sampling.shuffle_limit = options.integer("shuffle_limit");
  if (const double sum = sampling.hard + sampling.popular; sum > 1)
    throw InputError("{}: hard and popular add up to {}, expected at most 1", options.where("popular"), sum);
  return sampling;
}

GraphPairs::GraphPairs(const Graph& graph, std::vector<double> weights, const PairSampling& sampling,
                       Random& random)
    : GraphPairs(graph, order_of_all(graph.pairs, std::move(weights), sampling), sampling, random) {}

GraphPairs::GraphPairs(const Graph& graph, std::vector<Edge> pairs, std::vector<double> weights,
                       const PairSampling& sampling, Random& random)
    : GraphPairs(graph, shuffled_pairs(graph.pairs, std::move(pairs), std::move(weights), sampling.balance),
                 sampling, random) {}

GraphPairs::GraphPairs(const Graph& graph, std::unique_ptr<PairOrder> order, const PairSampling& sampling,
                       Random& random)
    : related_(graph.pairs), order_(std::move(order)), sampling_(sampling) {
  if (order_->size() == 0)
    throw InputError(
        "no negatives exist: each node is related to all others, expected some pair that is not");
  std::vector<double> popularity = related_.in_degrees();
  for (double& count : popularity) count = std::pow(count, 0.75);
  popular_ = WeightedDraw(popularity);
  if (sampling.hard > 0) hard_negatives_.emplace(graph, order_->anchors(), sampling.hard_pool, random);
}

// Checkpoint format 1 fixes the entry's name.
Archive GraphPairs::save() const {
  Archive archive;
  if (hard_negatives_) archive.put_shared("rivals", hard_negatives_->save());
  return archive;
}

void GraphPairs::load(const Archive& archive) {
  if (hard_negatives_) hard_negatives_->load(archive.tensor("rivals"));
}

Index GraphPairs::start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                              DataParallel* parallel) {
  block_size_ = block_size;
  burn_in_ = burn_in;
  if (hard_negatives_) hard_negatives_->refresh(points, popular_, random, parallel);
  order_->start_epoch(random);
  return divide_up(order_->size(), block_size);
}

kernels::ExampleSampler GraphPairs::sampler_for(kernels::Launch& on) const {
  return {kernels::AdjacencyView::of(related_, on, &uploaded_), view_of(popular_, on, &uploaded_),
          hard_negatives_ ? on.read(hard_negatives_->lists()) : nullptr, sampling_, burn_in_};
}

// Block by block, since sampled pairs depend on where a copy starts.
std::vector<Edge> GraphPairs::pairs_of(Index first_block, Index blocks) const {
  const Index first = first_block * block_size_;
  std::vector<Edge> pairs(std::min(blocks * block_size_, order_->size() - first));
  for (Index done = 0; done < std::ssize(pairs); done += block_size_)
    order_->copy(first + done,
                 std::span(pairs).subspan(done, std::min(block_size_, std::ssize(pairs) - done)));
  return pairs;
}

void GraphPairs::draw(Index block, Random& block_random, Examples& examples) const {
  constexpr std::size_t most_to_mark = 256;
  Random random = block_random.fork();  // a local copy stays in registers
  kernels::Launch on(Device::cpu);
  const kernels::ExampleSampler sampler = sampler_for(on);
  const std::vector<Edge> pairs = pairs_of(block, 1);
  examples.negatives = sampling_.negatives;
  examples.nodes.resize(pairs.size() * examples.width());
  // The anchor's relatives, by the low bits of their numbers.
  std::array<bool, 4096> marked{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + 2 < pairs.size()) {
      prefetch_start(related_[pairs[i + 2].from]);
      if (hard_negatives_) prefetch_start((*hard_negatives_)[pairs[i + 2].from]);
    }
    const std::span<const Node> relatives = related_[pairs[i].from];
    const bool is_hub = relatives.size() > most_to_mark;
    const auto mark_all = [&](bool value) {
      for (const Node relative : relatives.first(is_hub ? 0 : relatives.size()))
        marked[relative % marked.size()] = value;
    };
    mark_all(true);
    sampler.draw(
        pairs[i], random, [&](Node node) { return is_hub || marked[node % marked.size()]; },
        &examples.nodes[i * examples.width()]);
    mark_all(false);
  }
}

DrawnBlocks GraphPairs::draw_for(kernels::Launch& on, Index first, Index count, std::uint64_t seed) const {
  const std::vector<Edge> pairs = pairs_of(first, count);
  std::vector<Index> starts{0};
  std::vector<Random> generators;
  for (Index block = 0; block < count; ++block) {
    starts.push_back(std::min((block + 1) * block_size_, std::ssize(pairs)));
    generators.push_back(Random(seed + first + block).fork());
  }
  Node* examples = on.scratch<Node>(std::ssize(pairs) * (negatives() + 2));
  on.items(
      count,
      kernels::DrawExamples{sampler_for(on), examples, on.read(pairs), on.read(starts), on.read(generators)},
      block_size_ * (negatives() + 16));
  return {examples, negatives(), std::move(starts)};
}

}  // namespace horo
