#include <horo/framework/core/parallel.hpp>
#include <horo/models/pairs/pair_source.hpp>

namespace horo {

DrawnBlocks PairSource::draw_for(kernels::Launch& on, Index first, Index count, std::uint64_t seed) const {
  std::vector<Examples> blocks(count);
  parallel_tasks(count, [&](Index i) {
    Random random(seed + first + i);
    draw(first + i, random, blocks[i]);
  });
  std::vector<Node> nodes;
  std::vector<Index> starts{0};
  for (const Examples& examples : blocks) {
    nodes.insert(nodes.end(), examples.nodes.begin(), examples.nodes.end());
    starts.push_back(starts.back() + examples.size());
  }
  return {on.read(nodes), negatives(), std::move(starts)};
}

}  // namespace horo
