#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/models/pairs/graph_pairs.hpp>

namespace horo {
namespace {

std::vector<double> balanced_weights(const Adjacency& related, std::span<const Edge> pairs,
                                     std::vector<double> weights, double balance) {
  if (balance == 0) return weights;
  weights.resize(pairs.size(), 1);
  for (std::size_t i = 0; i < pairs.size(); ++i)
    weights[i] *= std::pow(related.degree(pairs[i].from), -balance);
  return weights;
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
      {"two_step", type::fraction(), "0",
       "The fraction of the pairs in which a neighbour's neighbour replaces the neighbour, which helps to "
       "predict a network's links."},
  };
}

PairSampling PairSampling::from(const Options& options) {
  const PairSampling sampling{options.integer("negatives"), options.number("hard"),
                              options.integer("hard_pool"), options.number("popular"),
                              options.number("two_step"),   options.number("balance"),
                              options.integer("hard_limit")};
  if (const double sum = sampling.hard + sampling.popular; sum > 1)
    throw InputError("{}: hard and popular add up to {}, expected at most 1", options.where("popular"), sum);
  return sampling;
}

GraphPairs::GraphPairs(const Graph& graph, std::vector<Edge> pairs, std::vector<double> weights,
                       const PairSampling& sampling, Random& random)
    : related_(graph.pairs), pairs_(std::move(pairs)), sampling_(sampling) {
  // An anchor that is related to every node has no negatives.
  const auto has_no_negative = [&](Edge pair) { return related_.non_neighbours(pair.from) == 0; };
  weights = balanced_weights(related_, pairs_, std::move(weights), sampling.balance);
  std::vector<double> kept_weights;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!has_no_negative(pairs_[i])) kept_weights.push_back(weights[i]);
  }
  std::erase_if(pairs_, has_no_negative);
  if (pairs_.empty())
    throw InputError(
        "no negatives exist: each node is related to all others, expected some pair that is not");
  if (!kept_weights.empty()) by_weight_.emplace(kept_weights);

  std::vector<double> popularity(graph.nodes());
  for (const Edge& pair : related_.edges()) ++popularity[pair.to];
  for (double& count : popularity) count = std::pow(count, 0.75);
  popular_ = WeightedDraw(popularity);

  if (sampling.hard == 0) return;
  std::vector<Node> anchors;
  for (const Edge& pair : pairs_) {
    if (anchors.empty() || anchors.back() != pair.from) anchors.push_back(pair.from);
  }
  hard_negatives_.emplace(graph, std::move(anchors), sampling.hard_pool, random);
}

// Checkpoint format 1 fixes the entry's name.
Archive GraphPairs::save() const {
  Archive archive;
  if (hard_negatives_) archive.put("rivals", hard_negatives_->save());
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
  order_ = pairs_;
  if (by_weight_) {
    // A heavy pair is drawn more often, since scaling its step would overshoot.
    for (Edge& pair : order_) pair = pairs_[(*by_weight_)(random)];
  } else {
    random.shuffle(order_);
  }
  return divide_up(std::ssize(order_), block_size);
}

kernels::ExampleSampler GraphPairs::sampler_for(kernels::Launch& on) const {
  return {kernels::AdjacencyView::of(related_, on, &uploaded_), view_of(popular_, on, &uploaded_),
          hard_negatives_ ? on.read(hard_negatives_->lists()) : nullptr, sampling_, burn_in_};
}

std::span<const Edge> GraphPairs::pairs_of(Index first_block, Index blocks) const {
  const auto rest = std::span(order_).subspan(first_block * block_size_);
  return rest.first(std::min(blocks * block_size_, std::ssize(rest)));
}

void GraphPairs::draw(Index block, Random& block_random, Examples& examples) const {
  constexpr std::size_t most_to_mark = 256;
  Random random = block_random.fork();  // a local copy stays in registers
  kernels::Launch on(Device::cpu);
  const kernels::ExampleSampler sampler = sampler_for(on);
  const std::span<const Edge> pairs = pairs_of(block, 1);
  examples.negatives = sampling_.negatives;
  examples.nodes.resize(pairs.size() * examples.width());
  // The anchor's relatives, by the low bits of their numbers.
  std::array<bool, 4096> marked{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + 2 < pairs.size()) {
      __builtin_prefetch(related_[pairs[i + 2].from].data());
      if (hard_negatives_) {
        __builtin_prefetch(&(*hard_negatives_)[pairs[i + 2].from].front());
        __builtin_prefetch(&(*hard_negatives_)[pairs[i + 2].from].back());
      }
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
  const std::span<const Edge> pairs = pairs_of(first, count);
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
