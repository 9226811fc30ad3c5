#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <horo/framework/core/log.hpp>
#include <horo/framework/data/frame.hpp>
#include <horo/framework/io/files.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Named rows. If they are points, `values.manifold()` says so.
struct Embedding {
  std::vector<std::string> names;
  Tensor values;
};

/// The rows in the ambient coordinates that files use: on the hyperboloid, the time entry comes first.
Tensor ambient_values(const Tensor& values);

/// Their column names: x1 ... xd, or x0 ... xd if there is an extra ambient coordinate.
std::vector<std::string> coordinate_names(Index dim, Index ambient_width);
/// The same for points of a manifold, which may be null. A product numbers all of its coordinates from 1.
std::vector<std::string> coordinate_names(const Manifold* manifold, Index dim, Index ambient_width);
/// The ambient coordinates as a frame, with the names as its row names.
Frame frame_of(const Embedding& embedding);
/// Writes that frame.
void write_embedding(std::ostream& out, const Embedding& embedding);
/// Reads that back, as points of `manifold`, or as plain vectors if it is null.
Embedding read_embedding(const Path& path, const ManifoldPtr& manifold);

/// Writes word2vec text. Hyperbolic points go into the unit ball, which is the one that gensim knows.
void write_word2vec(std::ostream& out, const Embedding& embedding, const Log& log);
/// Reads word2vec text or binary, as plain float64 vectors.
Embedding read_word2vec(const Path& path);
/// The first `most_rows` of such a file, or of one in GloVe's format, which is word2vec text without the
/// first line.
Embedding read_word_vectors(const Path& path, Index most_rows);

}  // namespace horo
