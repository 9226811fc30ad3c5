#include <cmath>
#include <limits>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/layers/manifold/embedding_table.hpp>

namespace horo {

EmbeddingTable::EmbeddingTable(const LayerContext& context, Index rows, Index dim, double spread)
    : Layer(context), where_(context.where) {
  takes_vectors();
  if (input().dim != 1) {
    throw InputError("{}: received {}, expected one column of item numbers", where_, input().description());
  }
  gives({dim, context.manifold});
  require_memory_to_train(where_, {rows, dim}, context.dtype);
  const Tensor start = Tensor::normal({rows, dim}, spread, *context.random, context.dtype);
  points_ = add_parameter("points", context.manifold->from_tangent(start));
}

Tensor EmbeddingTable::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  std::vector<Index> items;
  for (const double item : x.to_vector()) {
    if (item != std::floor(item) || item < 0 || item >= static_cast<double>(points_.rows())) {
      throw InputError("{}: received item {}, expected a whole number from 0 to {}; data.scale must be none",
                       where_, item, points_.rows() - 1);
    }
    if (constexpr double first_inexact = 1 << std::numeric_limits<float>::digits;
        x.dtype() == DType::float32 && item >= first_inexact) {
      throw InputError(
          "{}: received item {:.0f} in float32, where it may be another item rounded, expected one below "
          "{:.0f}; set precision=float64",
          where_, item, first_inexact);
    }
    items.push_back(static_cast<Index>(item));
  }
  return lookup(items);
}

Tensor EmbeddingTable::lookup(std::span<const Index> items) const { return gather_rows(points_, items); }

void register_embedding_table(Registry& registry) {
  registry.add<LayerKind>(
      "embedding", "A learned point for each item. One column of item numbers, from 0, to points.",
      {{"rows", type::integer(1), Option::required, "The number of items."},
       dim_option(),
       {"spread", type::non_negative(), "0.01", "The deviation of the starting points along each axis."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<EmbeddingTable>(
            context, options.integer("rows"), dim_or(options, context.default_dim), options.number("spread"));
      });
}

}  // namespace horo
