#pragma once

#include <optional>
#include <string>
#include <vector>

#include <horo/framework/core/index.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

// Helpers for the columns and cells of tables and edge lists. `names` is empty without a header.

/// The column of that name, in any letter case if none has it exactly. Throws if several have it.
std::optional<Index> find_column(const std::vector<std::string>& names, const Path& file,
                                 std::string_view name);

/// Resolves the setting at `where`: a name, or a number from 1, or from the end if it is negative.
Index resolve_column(const std::vector<std::string>& names, Index width, const Path& file,
                     const std::string& given, const std::string& where);

/// Whether the text is one of `words`, ignoring case. `words` must be in lower case.
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words);

/// Whether pandas, R or a spreadsheet puts this above its own row numbers.
bool is_index_heading(std::string_view heading);
/// One of those, or such as id or name.
bool is_name_heading(std::string_view heading);
/// Such as label or class.
bool is_label_heading(std::string_view heading);

/// Turns 3.0 or 3.000e+00, as NumPy and pandas write ids and classes, into 3. Other text is unchanged.
std::string respelled_if_whole(const std::string& text);

/// Whether a cell is empty, or holds what R, pandas, databases or spreadsheets write for no value.
bool marks_missing_value(std::string_view cell);

/// Warns once if some `names` are two spellings of one. `things` is a plural, such as "nodes".
void warn_of_look_alikes(std::string_view things, const std::vector<std::string>& names, const Log& log);

}  // namespace horo
