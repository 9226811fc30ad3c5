#pragma once

#include <horo/framework/config/registry.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

/// The text of `horo inspect`: how a table or an edge list is read, its size and shape, and how tree-like it
/// is. `overrides` are data.* settings.
std::string inspection_text(const Path& file, const std::vector<std::string>& overrides,
                            const Registry& registry);

}  // namespace horo
