#pragma once

#include <horo/framework/data/tables/table_file.hpp>
#include <horo/framework/formats/matrix_file.hpp>

namespace horo {

/// The columns of the matrix, and then its annotations.
std::unique_ptr<TableFile> table_of_matrix(const Path& path, MatrixFile matrix);

}  // namespace horo
