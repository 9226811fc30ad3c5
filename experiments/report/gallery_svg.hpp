#pragma once

#include <horo/experiments/report/markup.hpp>
#include <horo/models/picture.hpp>

namespace horo {

Markup gallery_svg(const Gallery& gallery, const std::string& title);

/// What the tiles mean and leave out, for rows that are not plain images.
std::string gallery_caption(const Gallery& gallery);

}  // namespace horo
