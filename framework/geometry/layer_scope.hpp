#pragma once

#include <utility>

#include <horo/framework/core/error.hpp>

namespace horo {

/// Internal: a geometry was asked for something that it does not offer.
class MissingAbility : public InputError {
 public:
  using InputError::InputError;
};

/// Internal: marks that this thread is building or running a layer. See `Manifold::curvature`.
class LayerScope {
 public:
  LayerScope() : was_open_(std::exchange(open, true)) {}
  ~LayerScope() { open = was_open_; }
  LayerScope(const LayerScope&) = delete;
  LayerScope& operator=(const LayerScope&) = delete;

  static bool is_open() { return open; }

 private:
  static inline thread_local bool open = false;
  bool was_open_;
};

}  // namespace horo
