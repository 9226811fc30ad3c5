#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/euclidean/columns.hpp>

namespace horo {

PiecewiseLinear::PiecewiseLinear(const LayerContext& context, const std::vector<Bin>& bins) : Layer(context) {
  takes_vectors();
  gives({input().dim + std::ssize(bins)});
  for (const Bin& bin : bins) {
    if (bin.column >= 0 && bin.column < input().dim && bin.low < bin.high) continue;
    throw InputError(
        "{}: received a bin from {} to {} in column {}, expected one that rises, in a column from 0 to {}",
        context.where, bin.low, bin.high, bin.column, input().dim - 1);
  }
  const auto buffer = [&](const char* name, DType dtype, const auto& of_bin) {
    std::vector<double> values;
    values.reserve(bins.size());
    for (const Bin& bin : bins) values.push_back(static_cast<double>(std::invoke(of_bin, bin)));
    return add_buffer(name, Tensor({std::ssize(bins)}, values, dtype));
  };
  columns_ = buffer("columns", DType::int64, &Bin::column);
  lows_ = buffer("lows", context.dtype, &Bin::low);
  slopes_ = buffer("slopes", context.dtype, [](const Bin& bin) { return 1 / (bin.high - bin.low); });
  heights_ = buffer("heights", context.dtype, &Bin::height);
  centres_ = buffer("centres", context.dtype, &Bin::centre);
}

Tensor PiecewiseLinear::forward(const Tensor& x, const Pass& /*pass*/) {
  const Tensor fractions = clamp((take(x, columns_, -1) - lows_) * slopes_, 0, 1);
  return concatenate({x, (fractions - centres_) * heights_}, -1);
}

ColumnScale::ColumnScale(const LayerContext& context, std::span<const Index> group_of_column, double rate,
                         double start)
    : Layer(context), rate_(rate), start_(start) {
  takes_vectors();
  if (std::ssize(group_of_column) != input().dim)
    throw InputError("{}: received groups for {} columns, expected {}", context.where, group_of_column.size(),
                     input().dim);
  groups_ = add_buffer("groups", Tensor::of_indices(group_of_column));
  weight_ =
      add_parameter("weight", Tensor::full({std::ranges::max(group_of_column) + 1}, 1 / rate, context.dtype));
}

Tensor ColumnScale::forward(const Tensor& x, const Pass& /*pass*/) {
  return x * take(start_ * factors(), groups_, 0);
}

Tensor ColumnScale::factors() const { return rate_ * weight_; }

void register_column_layers(Registry& registry) {
  registry.add<LayerKind>(
      "piecewise_linear", "Appends a ramp for each bin of each column. Vectors to vectors.",
      {{"bins", type::integer(1, 1000), "8", "The bins of each column, which are equally wide."},
       {"range", type::positive(), "1", "They reach from minus this to this."}},
      [](const Options& options, const LayerContext& context) {
        const auto count = static_cast<double>(options.integer("bins"));
        const double width = 2 * options.number("range") / count;
        std::vector<PiecewiseLinear::Bin> bins;
        for (Index column = 0; column < context.input.dim; ++column) {
          for (Index k = 0; k < options.integer("bins"); ++k) {
            const double low = (static_cast<double>(k) - count / 2) * width;
            bins.push_back({column, low, low + width, width});
          }
        }
        return std::make_unique<PiecewiseLinear>(context, bins);
      });
  registry.add<LayerKind>(
      "column_scale", "Multiplies each column by a learned factor. Vectors to vectors.",
      {{"rate", type::positive(), "10", "How many times as fast as other weights the factors change."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<ColumnScale>(context, indices(context.input.dim), options.number("rate"));
      });
}

}  // namespace horo
