#pragma once

#include <string_view>

// The usual headings of the columns of a graph's file.

namespace horo {

/// Such as child or source, and parent or target.
bool is_start_heading(std::string_view cell);
bool is_end_heading(std::string_view cell);
/// Either of those, or one such as id or node.
// NOLINTNEXTLINE(readability-redundant-declaration): a public header declares it too
bool is_node_heading(std::string_view cell);
/// One that names a parent, as parent_category_id does, and has_parent does not.
bool is_parent_heading(std::string_view cell);
/// One with the word id, code or key.
bool is_id_heading(std::string_view cell);

}  // namespace horo
