#pragma once

#include <horo/framework/io/files.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

bool is_anndata_file(const Path& path);

/// The bytes of an .h5ad file, with `values` as obsm["X_horo"] and c as uns["horo_c"], in place of any that
/// it has.
std::string with_embedding(const Path& path, const Tensor& values, double c);

}  // namespace horo
