#include <horo/experiments/settings/plugin.hpp>
#include <horo/layers/euclidean/activation.hpp>

#ifdef VARIANT_outdated
#undef HORO_VERSION
#define HORO_VERSION "0.0.1"
#endif

#ifndef VARIANT_empty
HORO_PLUGIN(registry) {
  registry.add<horo::LayerKind>(
      "unchanged", "Passes vectors on.", {}, [](const horo::Options&, const horo::LayerContext& context) {
        return std::make_unique<horo::Activation>(context, [](const horo::Tensor& x) { return x; });
      });
}
#endif
