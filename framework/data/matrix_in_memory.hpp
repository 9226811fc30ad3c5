#pragma once

#include <horo/framework/config/options.hpp>
#include <horo/framework/formats/matrix_file.hpp>

namespace horo {

/// The Tensor, SparseMatrix or AnnotatedMatrix that stands in for the file of the setting `key`, if one does.
/// A dense one shares its numbers with the caller's.
std::optional<MatrixFile> matrix_in_memory(const Options& data, std::string_view key);

}  // namespace horo
