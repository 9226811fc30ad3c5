#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <horo/framework/data/annotated_matrix.hpp>
#include <horo/framework/data/frame.hpp>
#include <horo/framework/graph/edge_list.hpp>
#include <horo/framework/io/files.hpp>
#include <horo/framework/ops/sparse.hpp>

namespace horo {

/// A graph in memory.
struct GraphInput {
  EdgeList edges;
  /// A row for each node, named in `row_names`. Graph convolution takes its features and labels from here, a
  /// typed network the column `type`, and other embeddings the column `label`.
  std::optional<Frame> nodes = std::nullopt;
};

/// The data that a Session is given. It takes the place of data.path.
///
///     session.fit(frame);
///     session.fit(Input(features).with_labels(classes));
///     session.predict(Input(Path("new.csv")).with({"data.header=false"}));
struct Input {
  /// A Tensor is [rows, ...], and is read as a .npy file is. A SparseMatrix stays sparse. A model of graphs
  /// reads a Frame as an edge list, and a matrix as it would a file of one.
  using Data = std::variant<std::monostate, Path, Frame, Tensor, SparseMatrix, AnnotatedMatrix, GraphInput>;

  /// The data that the experiment itself names.
  Input() = default;
  template <class Given>
    requires(!std::is_same_v<std::decay_t<Given>, Input> && std::is_constructible_v<Data, Given>)
  Input(Given&& given) : data(std::forward<Given>(given)) {}

  /// One label for each row of a table that has no label column.
  Input with_labels(std::vector<std::string> given) && {
    labels = std::move(given);
    return std::move(*this);
  }
  /// KEY=VALUE settings, as on the command line.
  Input with(std::vector<std::string> given) && {
    settings = std::move(given);
    return std::move(*this);
  }

  Data data;
  std::optional<std::vector<std::string>> labels;
  std::vector<std::string> settings;
  /// What takes the place of the files of other data.* settings, by their keys, such as "test_path".
  std::map<std::string, Data> more;
};

}  // namespace horo
