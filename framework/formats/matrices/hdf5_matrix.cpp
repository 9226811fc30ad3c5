// AnnData's on-disk format from version 0.7, Cell Ranger's .h5, and plain datasets.
#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrices/readers.hpp>
#include <horo/framework/io/hdf5.hpp>

namespace horo {
namespace {

bool is_sparse_group(const Hdf5Object& object) {
  return object.has("data") && object.has("indices") && object.has("indptr");
}

// Two levels reach layers/counts, obsm/X_pca and raw/X.
void find_matrices(const Hdf5Object& group, const std::string& prefix, std::vector<std::string>& found) {
  for (const std::string& name : group.members()) {
    const Hdf5Object member = group.at(name);
    if (is_sparse_group(member) || member.shape().size() >= 2) {
      found.push_back(prefix + name);
    } else if (prefix.empty()) {
      find_matrices(member, name + "/", found);
    }
  }
}

Tensor read_dense_dataset(const Hdf5Object& dataset) {
  if (dataset.shape().size() > Shape::max_rank)
    throw InputError("{}: received {} axes, expected at most {}", dataset.where(), dataset.shape().size(),
                     Shape::max_rank);
  Shape shape;
  for (const Index size : dataset.shape()) shape = shape.appended(size);
  return dispatch(dataset.element_bytes() <= sizeof(float) ? DType::float32 : DType::float64, [&]<class T>() {
    const std::vector<T> values = dataset.numbers<T>();
    Tensor array = Tensor::empty(shape, dtype_of<T>);
    std::ranges::copy(values, array.data<T>());
    return array;
  });
}

SparseEntries read_sparse_group(const Hdf5Object& group) {
  const auto attribute = [&](const char* name, const char* older_name) {
    return group.attribute(group.attribute(name).empty() ? older_name : name);
  };
  const std::vector<std::string> sizes =
      group.has("shape") ? group.at("shape").texts() : attribute("shape", "h5sparse_shape");
  if (sizes.size() != 2)
    throw InputError("{}: received the shape [{}], expected two sizes", group.where(), listed(sizes));
  // Cell Ranger names no layout, and writes CSC, which is the CSR of the transpose.
  const bool by_columns = !listed(attribute("encoding-type", "h5sparse_format")).starts_with("csr");
  SparseEntries entries{parse_integer(sizes[by_columns ? 1 : 0]).value_or(0),
                        parse_integer(sizes[by_columns ? 0 : 1]).value_or(0)};
  entries.column_of = group.at("indices").numbers<std::int32_t>();
  const Hdf5Object values = group.at("data");
  entries.values = std::ssize(entries.column_of) > SparseValues::most_in_float64
                       ? SparseValues(values.numbers<float>())
                       : SparseValues(values.numbers<double>());
  entries.set_row_starts(group.at("indptr").numbers<Index>(), group.where());
  if (by_columns) entries.transpose();
  return entries;
}

// A column of one of AnnData's data frames, with "" for a missing value.
std::vector<std::string> read_frame_column(const Hdf5Object& frame, const std::string& name) {
  const Hdf5Object column = frame.at(name);
  if (column.has("mask")) {
    std::vector<std::string> cells = column.at("values").texts();
    const std::vector<std::string> mask = column.at("mask").texts();
    for (std::size_t i = 0; i < std::min(cells.size(), mask.size()); ++i) {
      if (mask[i] == "True") cells[i].clear();
    }
    return cells;
  }
  const bool is_old_categorical = frame.has("__categories") && frame.at("__categories").has(name);
  if (!column.is_group() && !is_old_categorical) return column.texts();
  const Hdf5Object stored = is_old_categorical ? frame.at("__categories").at(name) : column.at("categories");
  const std::vector<std::string> categories = (stored.has("values") ? stored.at("values") : stored).texts();
  std::vector<std::string> cells;
  for (const std::int32_t code : (is_old_categorical ? column : column.at("codes")).numbers<std::int32_t>()) {
    if (code >= std::ssize(categories))
      throw InputError("{}: received the code {}, expected one below the {}", column.where(), code,
                       counted(std::ssize(categories), "category", "categories"));
    cells.push_back(code < 0 ? "" : categories[code]);
  }
  return cells;
}

std::vector<std::string> read_frame_index(const Hdf5Object& frame) {
  const std::vector<std::string> index = frame.attribute("_index");
  if (index.size() != 1) {
    throw InputError(
        "{}: received the layout of AnnData before 0.7, expected a later one; in Python, "
        "anndata.read_h5ad(FILE).write_h5ad('new.h5ad') converts it",
        frame.where());
  }
  return read_frame_column(frame, index.front());
}

void add_annotations(MatrixFile& matrix, const Hdf5Object& root, const std::string& chosen) {
  const Hdf5Object obs = root.at("obs");
  matrix.row_names = read_frame_index(obs);
  for (const std::string& name : obs.attribute("column-order"))
    matrix.annotations.push_back({name, read_frame_column(obs, name)});
  if (chosen == "X" || chosen.starts_with("layers/")) matrix.column_names = read_frame_index(root.at("var"));
  if (chosen == "raw/X") matrix.column_names = read_frame_index(root.at("raw/var"));
}

}  // namespace

MatrixFile read_hdf5(InputStream& in, const FileFormat& format) {
  const Hdf5Object root(in);
  std::vector<std::string> all;
  find_matrices(root, "", all);
  const bool is_anndata = root.has("obs") && root.has("var");
  const bool has_x = is_anndata && std::ranges::count(all, "X") > 0;
  const std::string chosen = choose_array(in.path(), format,
                                          has_x        ? std::vector<std::string>{"X"}
                                          : is_anndata ? std::vector<std::string>()
                                                       : all,
                                          all);
  const Hdf5Object object = root.at(chosen);
  MatrixFile matrix{fmt::format("{}, array {}", is_anndata ? "AnnData" : "HDF5", excerpt(chosen))};
  if (object.is_group()) {
    matrix.sparse = read_sparse_group(object);
  } else {
    matrix.dense = read_dense_dataset(object);
  }
  if (is_anndata) add_annotations(matrix, root, chosen);
  if (object.has("barcodes")) {
    // Cell Ranger 3 moved the genes into a group of features.
    const bool has_features = object.has("features");
    matrix.description = "10x HDF5, cells by genes";
    name_10x_matrix(matrix, in.path(), object.at("barcodes").texts(),
                    object.at(has_features ? "features/name" : "gene_names").texts(),
                    has_features && object.at("features").has("feature_type")
                        ? object.at("features/feature_type").texts()
                        : std::vector<std::string>());
  }
  return matrix;
}

}  // namespace horo
