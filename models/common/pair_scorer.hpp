#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/config/options.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/manifold.hpp>

// model.scorer, which the models of links share.

namespace horo {

inline Option scorer_option(const std::string& usual) {
  return {"scorer", type::choice({"distance", "squared_distance", "inner_product"}), Option::unset,
          "What scores a pair of nodes; " + usual + " if not set. inner_product needs flat space."};
}

inline bool has_scorer(const Options& model, std::string_view name) {
  return model.has("scorer") && model.text("scorer") == name;
}

inline Nearness nearness_of(const Options& model) {
  return has_scorer(model, "inner_product") ? Nearness::inner_product : Nearness::distance;
}

inline void require_scorer_to_suit(const Options& model, const Manifold& manifold) {
  if (nearness_of(model) == Nearness::inner_product &&
      !(manifold.is_flat() && manifold.has(Ability::fused_kernels)))
    throw InputError("{}: received inner_product in {}, expected geometry.type=euclidean",
                     model.where("scorer"), manifold.description());
}

}  // namespace horo
