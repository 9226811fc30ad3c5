#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

// The names of release 0.1.0 that have since changed. Every public header reaches this one, so it includes
// none of them, and its functions are templates that find the new function only when they are called.

namespace horo {

class Manifold;
class Tensor;
struct Parameter;
struct Pass;

// A class derives from one of these for the old names of its members.
namespace released {
// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): a private constructor would break aggregates

template <class Adjacency>
struct AdjacencyMembers {
  std::int64_t strangers(std::int64_t node) const { return self().non_neighbours(node); }
  std::int32_t stranger(std::int32_t node, std::int64_t index) const {
    return self().non_neighbour(node, index);
  }

 private:
  const Adjacency& self() const { return static_cast<const Adjacency&>(*this); }
};

template <class Dual>
struct DualMembers {
  bool has_slope(int i) const { return static_cast<const Dual&>(*this).has_derivative(i); }
};

struct EpochMembers {
  using ShareLoss = std::function<Tensor(std::int64_t, std::int64_t, const Pass&)>;
};

template <class Model>
struct ModelMembers {
  virtual ~ModelMembers() = default;
  /// Training calls this one, so that a model may override either name.
  virtual bool can_share_training() const {
    return static_cast<const Model&>(*this).supports_data_parallel();
  }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)
}  // namespace released

// Parameter had three members, and a structured binding still gives those.
template <std::size_t Position, class Held>
  requires std::is_same_v<std::remove_cvref_t<Held>, Parameter>
auto&& get(Held&& parameter) {
  constexpr auto member =
      std::get<Position>(std::tuple(&std::remove_cvref_t<Held>::name, &std::remove_cvref_t<Held>::value,
                                    &std::remove_cvref_t<Held>::curvature_of));
  return std::forward<Held>(parameter).*member;
}

// Horo's own code is built with this macro, so that it cannot use the old names.
#ifndef HORO_NO_RELEASED_NAMES

class CoshDistribution;
class DataParallel;
class Registry;
enum class Family : std::uint8_t;
struct AxiomTrial;
struct BuiltModel;
struct FitSettings;
struct FittedDistribution;
struct OptionType;

using Assembly = BuiltModel;
using CoshLaw = CoshDistribution;
using FittedLaw = FittedDistribution;
using LawTrial = AxiomTrial;
using Sharing = DataParallel;

namespace type {
OptionType fraction();
inline constexpr auto& share = fraction;
}  // namespace type

template <class Parallel = DataParallel>
auto share_of(std::int64_t count, const std::type_identity_t<Parallel>* parallel) {
  return shard_of(count, parallel);
}

template <class Trial = AxiomTrial>
auto broken_laws(const Manifold& manifold, const Trial& trial) {
  return broken_axioms(manifold, trial);
}

template <class Values = Tensor>
auto isotropic_law(const Tensor& centre, const Values& s, Family family = {}) {
  return isotropic_distribution(centre, s, family);
}

template <class Values = Tensor, class Settings = FitSettings>
auto fit_law(const Tensor& points, const Values& weights = {}, const Settings& settings = {}) {
  return fit_distribution(points, weights, settings);
}

// These were declared in headers that no longer reach them.
void register_data_sources(Registry& registry);
void register_layers(Registry& registry);
void register_models(Registry& registry);

#endif

}  // namespace horo

template <>
struct std::tuple_size<horo::Parameter> : std::integral_constant<std::size_t, 3> {};
template <std::size_t Position>
struct std::tuple_element<Position, horo::Parameter>
    : std::tuple_element<Position,
                         std::tuple<std::string, horo::Tensor, std::shared_ptr<const horo::Manifold>>> {};
