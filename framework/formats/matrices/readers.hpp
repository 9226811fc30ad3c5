#pragma once

#include <horo/framework/formats/matrix_file.hpp>

// The formats of matrices. Each gives one sample a row.

namespace horo {

/// NumPy's .npy, or IDX.
MatrixFile read_array_file(InputStream& in, const FileFormat& format);
/// From numpy.savez or scipy.sparse.save_npz.
MatrixFile read_npz(InputStream& in, const FileFormat& format);
MatrixFile read_matrix_market(InputStream& in, const FileFormat& format);
/// The matrix.mtx of a 10x Genomics folder, with the files that `files_beside_10x_matrix` finds.
MatrixFile read_10x_folder(InputStream& in, const FileFormat& format);
/// AnnData, 10x Genomics' .h5, or a matrix in any other HDF5 file.
MatrixFile read_hdf5(InputStream& in, const FileFormat& format);
/// A matrix of distances is square, and 0 fills its empty cells.
enum class MatrixOf : std::uint8_t { anything, distances };
/// Delimited text that holds numbers alone, but for the names of its rows and columns.
MatrixFile read_text_matrix(const Path& path, std::string text, const TextFormat& format,
                            MatrixOf contents = MatrixOf::anything);

/// The files of genes and of barcodes; empty unless both are there.
std::vector<Path> files_beside_10x_matrix(const Path& matrix);
/// Takes a matrix of genes by cells. Repeated symbols get -1, -2 and so on, as in Scanpy.
void name_10x_matrix(MatrixFile& matrix, const Path& path, std::vector<std::string> barcodes,
                     std::vector<std::string> symbols, const std::vector<std::string>& feature_types);

}  // namespace horo
