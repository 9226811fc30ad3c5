#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/networks/readers.hpp>

namespace horo {
namespace {

// R heads unnamed columns V1, V2, and respells a name that is no identifier: 7 as X7, and a-b as a.b.
bool has_headings_of_r(const MatrixFile& matrix) {
  const auto is_respelling = [](std::string heading, const std::string& name) {
    if (heading.size() == name.size() + 1 && heading.starts_with('X')) heading.erase(0, 1);
    return std::ranges::equal(heading, name, [](char a, char b) { return a == b || a == '.'; });
  };
  const auto is_numbered = [&](Index j) { return matrix.column_names[j] == fmt::format("V{}", j + 1); };
  return std::ranges::all_of(indices(matrix.columns()), is_numbered) ||
         std::ranges::equal(matrix.column_names, matrix.row_names, is_respelling);
}

// The node of each row and of each column. Where these differ, the matrix is that of a bipartite graph.
std::array<std::vector<Node>, 2> nodes_of_axes(MatrixFile& matrix, GraphFile& file) {
  const bool is_square = matrix.rows() == matrix.columns();
  if (is_square && matrix.row_names.empty()) matrix.row_names = matrix.column_names;
  if (is_square && (matrix.column_names.empty() || has_headings_of_r(matrix)))
    matrix.column_names = matrix.row_names;
  const auto nodes_of = [&](const std::vector<std::string>& names, Index count, std::string_view axis) {
    std::vector<Node> nodes(count);
    if (NodeNames(names).size() < std::ssize(names))
      throw InputError("{}: received two {}s of one name, expected one for each node", file.list.source,
                       axis);
    for (Index i = 0; i < count; ++i) {
      nodes[i] = file.list.names.add(!names.empty() ? names[i]
                                     : is_square    ? std::to_string(matrix.first_number + i)
                                                    : fmt::format("{}:{}", axis, matrix.first_number + i));
    }
    return nodes;
  };
  std::array nodes{nodes_of(matrix.row_names, matrix.rows(), "row"),
                   nodes_of(matrix.column_names, matrix.columns(), "column")};
  if (file.list.names.size() > matrix.rows())
    (is_square ? file.warnings : file.notes)
        .emplace_back("the rows and the columns have different names, and so are different nodes");
  return nodes;
}

void add_adjacencies(MatrixFile& matrix, GraphFile& file, const GraphRequest& request) {
  const auto nodes = nodes_of_axes(matrix, file);
  if (request.wants_lengths() && request.known.size() == 0 && file.list.names.size() > matrix.rows() &&
      request.data.text("matrix") != "edges") {
    const auto unmatched = std::ranges::find_if(nodes[1], [&](Node node) { return node >= matrix.rows(); });
    throw InputError(
        "{}: received the column {} and no such row, expected the same names on both sides; "
        "data.matrix=edges takes the entries for edges",
        file.list.source, excerpt(file.list.names[*unmatched]));
  }
  const auto add = [&](Index row, Index column, double value) {
    if (value == 0) return;
    file.add_weighted({nodes[0][row], nodes[1][column]}, value, request, [&] {
      return fmt::format("{}: row {}, column {}", file.list.source, row + 1, column + 1);
    });
  };
  if (const std::optional<SparseEntries>& entries = matrix.sparse) {
    for (Index i = 0; i < entries->values.size(); ++i)
      add(entries->row_of[i], entries->column_of[i], entries->values[i]);
    return;
  }
  for (Index i = 0, width = matrix.columns(); i < matrix.dense.size(); ++i)
    add(i / width, i % width, matrix.dense.at(i));
}

void add_edge_array(const Tensor& edges, GraphFile& file, const GraphRequest& request) {
  const Index width = edges.width();
  if (width != 2 && width != 3)
    throw InputError("{}: received {} for each edge, expected two nodes and perhaps a weight",
                     file.list.source, counted(width, "number"));
  for (Index i = 0; i < edges.rows(); ++i) {
    const auto where = [&] { return fmt::format("{}: edge {}", file.list.source, i + 1); };
    const auto node_at = [&](Index end) {
      const double number = edges.at(i * width + end);
      if (number != std::floor(number) || std::abs(number) >= 0x1p53)
        throw InputError("{}: received {}, expected a node's number, whole and below 2^53", where(), number);
      return file.list.names.add(fmt::format("{:.0f}", number));
    };
    file.add_weighted({node_at(0), node_at(1)}, width == 3 ? edges.at(i * width + 2) : 1, request, where);
  }
}

std::string layout_by_shape(const MatrixFile& matrix, const Path& path, const GraphRequest& request) {
  const bool is_narrow = matrix.columns() <= 3;
  const bool is_short = matrix.rows() <= 3;
  if (matrix.sparse || (matrix.rows() == matrix.columns() && (!is_narrow || request.wants_lengths())))
    return "adjacency_matrix";
  if (is_narrow != is_short) return is_narrow ? "edges" : "edge_index";
  throw InputError(
      "{}: received an array of shape {}, expected one that shows what it holds; set data.format to edges "
      "for an edge a row, "
      "edge_index for an edge a column, or adjacency_matrix",
      path.string(), to_string(matrix.shape()));
}

}  // namespace

GraphFile graph_of_matrix(MatrixFile matrix, const Path& path, const GraphRequest& request) {
  if (matrix.shape().rank() != 2)
    throw InputError(
        "{}: received an array of shape {}, expected edges or {}", path.string(), to_string(matrix.shape()),
        request.wants_lengths() ? "a square matrix, which SciPy's squareform makes of pdist's result"
                                : "an adjacency matrix");
  const std::string& named = request.format.name;
  const bool names_layout =
      named == "adjacency_matrix" || (!matrix.sparse && (named == "edges" || named == "edge_index"));
  const std::string layout = names_layout ? named : layout_by_shape(matrix, path, request);
  GraphFile file{{path.string(), {}, {}, {}},
                 fmt::format(" of {} {}; {}",
                             layout != "adjacency_matrix" ? "an array"
                             : request.wants_lengths()    ? "a matrix"
                                                          : "an adjacency matrix",
                             to_string(matrix.shape()), matrix.description)};
  file.warnings = matrix.warnings;
  file.list.is_matrix = layout == "adjacency_matrix";
  if (layout == "edge_index") matrix.transpose(path);
  layout == "adjacency_matrix" ? add_adjacencies(matrix, file, request)
                               : add_edge_array(matrix.dense, file, request);
  return file;
}

}  // namespace horo
