#pragma once

#include <horo/framework/io/files.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

bool is_anndata_file(const Path& path);

/// The bytes of an .h5ad file, with `values` as obsm[key], in place of any that it has.
std::string with_obsm(const Path& path, const std::string& key, const Tensor& values);

}  // namespace horo
