#pragma once

#include <horo/models/picture.hpp>

// Finding what users name in a scatter. `where` is the option that named it.

namespace horo {

/// The attribute of this name, in any letter case, at some points. "label" names the labels too.
Frame::Column find_column(const Scatter& scatter, const std::string& name, std::span<const Index> points,
                          const std::string& where);

struct Root {
  Tensor distances_to(const Tensor& rows) const;
  /// [1, dim], in float64.
  Tensor point;
  /// Such as "the row 'cell7'".
  std::string description;
};

/// The point of the row of this name. Otherwise the Fréchet mean of the rows with this label or, for
/// COLUMN=VALUE, with that value.
Root find_root(const Scatter& scatter, const std::string& name, const std::string& where);

/// The Fréchet mean of points, or the mean of plain vectors.
Tensor centre_of(const Tensor& rows);

}  // namespace horo
