// Two custom ops, and a layer for each.
#include <horo/horo.hpp>

using namespace horo;

// x / (1 + |x|) for each element, with a hand-written backward.
Tensor softsign(const Tensor& x) {
  const Tensor y = map_elements([](auto value) { return value / (1 + std::abs(value)); }, x);
  return record(y, {x}, [x](const Tensor& grad) { x.add_grad(grad / square(1 + abs(x))); });
}

// x / √(1 + |x|²) for each row, as one fused op. Its backward follows from the formula.
struct Squash {
  // The formula reads ⟨x, x⟩, and gives the coefficient of x.
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .terms = {Row::x}};

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx] = row.values;
    return std::array{1 / sqrt(1 + xx)};
  }
};

Tensor squash(const Tensor& x) { return row_op("squash", Squash{}, {x}); }

HORO_PLUGIN(registry) {
  registry.add<LayerKind>("softsign", "Brings each element within ±1.", {},
                          [](const Options&, const LayerContext& context) {
                            return std::make_unique<Activation>(context, softsign);
                          });
  registry.add<LayerKind>("squash", "Brings each vector within length 1.", {},
                          [](const Options&, const LayerContext& context) {
                            return std::make_unique<Activation>(context, squash);
                          });
}
