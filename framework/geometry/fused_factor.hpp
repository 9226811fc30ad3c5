#pragma once

#include <horo/framework/ops/row_parts.hpp>

namespace horo {

/// Internal: a geometry that lends its row formulas to a product, which then runs those of all its factors as
/// one op.
class FusedFactor {
 public:
  /// Each takes the arguments of the Manifold op of its name.
  enum class Op : std::uint8_t {
    from_tangent,
    to_tangent,
    add,
    add_to_tangent,
    gyration,
    squared_distance,
    to_frame,
    from_frame
  };

  virtual ~FusedFactor() = default;
  /// Without its width. On the GPU, `check_reports` must follow the op.
  virtual RowPart part(Op op, std::string_view name, std::initializer_list<Tensor> rows) const = 0;
};

}  // namespace horo
