#pragma once

#include <optional>
#include <string>
#include <vector>

#include <horo/framework/core/index.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/io/files.hpp>

namespace horo {

// What tables and edge lists share in naming their columns and cells. `names` is empty without a header.

/// The column of that name, in any letter case if none has it exactly. Throws if several have it.
std::optional<Index> find_column(const std::vector<std::string>& names, const Path& file,
                                 std::string_view name);

/// The column that a setting at `where` gives: a name, or a number from 1, or from the end if it is negative.
Index resolve_column(const std::vector<std::string>& names, Index width, const Path& file,
                     const std::string& given, const std::string& where);

/// Whether the text is one of `words`, which are in lower case, in any letter case.
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words);

/// Whether pandas, R or a spreadsheet puts this above its own row numbers.
bool is_index_heading(std::string_view heading);

/// NumPy and pandas write the class or the node 3 as 3.0 or 3.000e+00. Other text comes back as it is.
std::string respelled_if_whole(const std::string& text);

/// Whether a cell is empty, or holds what R, pandas, databases or spreadsheets write for no value.
bool marks_missing_value(std::string_view cell);

/// Warns once if some of the `names`, which are distinct `things`, differ only in letter case or in spaces.
void warn_of_look_alikes(std::string_view things, const std::vector<std::string>& names, const Log& log);

}  // namespace horo
