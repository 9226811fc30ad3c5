#include <horo/compat/keys.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/formats/delimited/readers.hpp>
#include <horo/framework/formats/file_start.hpp>
#include <horo/framework/formats/hierarchies/readers.hpp>
#include <horo/framework/formats/matrices/readers.hpp>
#include <horo/framework/formats/networks/readers.hpp>
#include <horo/framework/formats/xml.hpp>
#include <horo/framework/io/arrays.hpp>
#include <horo/framework/io/hdf5.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

// A format with a signature has `matches`. It has a reader of matrices, which serves graphs too, or one of
// graphs.
struct Format {
  std::string_view name;
  Contents contents;
  bool (*matches)(const FileStart&);
  MatrixReader read_matrix = nullptr;
  GraphReader read_graph = nullptr;
};

// A graph in plain text, whose layout `choose_layout` finds.
struct Layout {
  std::string_view name;
  Contents contents;
  GraphFile (*read)(const Path&, std::string, const GraphRequest&);
};

bool is_matrix_market(const FileStart& file) {
  const std::string start = lowercase(file.text().substr(0, 14));
  return start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket");
}

bool is_npz(const FileStart& file) {
  return file.bytes.starts_with("PK\3\4") &&
         (file.extension == ".npz" ||
          (file.extension != ".zip" && file.bytes.substr(0, 300).find(".npy") != std::string::npos));
}

bool is_newick(const FileStart& file) {
  const std::string_view text = file.text();
  if (!text.starts_with('(') && !text.starts_with("[&"))
    return is_one_of(file.extension, {".nwk", ".newick"});
  const std::size_t last = text.find_last_not_of(" \t\r\n");
  return text[last] == ';' || text.starts_with("((") || text.starts_with("[&") ||
         text.find_first_of("\r\n") > last ||
         is_one_of(file.extension, {".nwk", ".newick", ".tre", ".tree", ".treefile", ".nh", ".nhx", ".dnd"});
}

bool is_json(const FileStart& file) {
  const std::string_view text = file.text();
  const std::size_t second = text.find_first_not_of(" \t\r\n", 1);
  return file.extension == ".json" ||
         ((text.starts_with('{') || text.starts_with('[')) && second != std::string_view::npos &&
          std::string_view("\"{[").find(text[second]) != std::string_view::npos);
}

bool is_gml(const FileStart& file) {
  return file.extension == ".gml" || file.has_line("graph [") || file.has_line("graph[") ||
         (file.has_line("graph") && file.has_line("[") && file.has_line("node"));
}

bool is_ncbi_dump(const FileStart& file) {
  const std::string_view text = file.text();
  return text.find("\t|\t") != std::string_view::npos && parse_integer(text.substr(0, text.find("\t|\t")));
}

GraphFile read_text_matrix_as_graph(const Path& path, std::string text, const GraphRequest& request) {
  MatrixFile matrix = read_text_matrix(path, std::move(text), request.format,
                                       request.wants_lengths() ? MatrixOf::distances : MatrixOf::anything);
  matrix.require_valid(path);
  return graph_of_matrix(std::move(matrix), path, request);
}

const std::array formats{
    Format{"npy", Contents::table, [](const FileStart& file) { return is_npy(file.bytes); }, read_array_file},
    Format{"idx", Contents::table, [](const FileStart& file) { return is_idx(file.bytes); }, read_array_file},
    Format{"npz", Contents::table, is_npz, read_npz},
    Format{"hdf5", Contents::table, [](const FileStart& file) { return is_hdf5(file.bytes); }, read_hdf5},
    Format{"10x", Contents::table,
           [](const FileStart& file) {
             return is_matrix_market(file) && !files_beside_10x_matrix(file.path).empty();
           },
           read_10x_folder},
    Format{"matrix_market", Contents::table, is_matrix_market, read_matrix_market},
    Format{"konect", Contents::network, [](const FileStart& file) { return is_konect(file.text()); }, nullptr,
           read_konect},
    Format{"graphml", Contents::network,
           [](const FileStart& file) { return xml_root_name(file.text()) == "graphml"; }, nullptr,
           read_graphml},
    Format{"rdf_xml", Contents::hierarchy,
           [](const FileStart& file) { return xml_root_name(file.text()) == "RDF"; }, nullptr, read_rdf_xml},
    Format{"obo", Contents::hierarchy,
           [](const FileStart& file) {
             return file.text().starts_with("format-version:") || file.has_line("[Term]");
           },
           nullptr, read_obo},
    Format{"ncbi", Contents::hierarchy, is_ncbi_dump, nullptr, read_ncbi_taxonomy},
    Format{"json", Contents::hierarchy, is_json, nullptr, read_json_graph},
    Format{"newick", Contents::hierarchy, is_newick, nullptr, read_newick},
    Format{"gml", Contents::network, is_gml, nullptr, read_gml},
};

const std::array layouts{
    Layout{"edges", Contents::hierarchy,
           [](const Path& path, std::string text, const GraphRequest& request) {
             return read_edge_rows(path, std::move(text), request);
           }},
    Layout{"parents", Contents::hierarchy, read_parent_table},
    Layout{"levels", Contents::hierarchy, read_levels},
    Layout{"paths", Contents::hierarchy, read_paths},
    Layout{"triples", Contents::network, read_triples},
    Layout{"adjacency_list", Contents::network, read_adjacency_list},
    Layout{"adjacency_matrix", Contents::network, read_text_matrix_as_graph},
    Layout{"edge_index", Contents::network, read_text_matrix_as_graph},
};

template <class Entry, std::size_t Count>
const Entry* find_named(const std::array<Entry, Count>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

// A 10x folder and NCBI's taxdump are known by the file in them.
Path file_for(const Path& path) {
  if (!is_directory(path)) return path;
  for (const char* name : {"matrix.mtx", "nodes.dmp"}) {
    if (const auto file = find_compressed(path / name)) return *file;
  }
  throw InputError("{} is a folder, expected a file, or a folder with matrix.mtx or nodes.dmp",
                   path.string());
}

// An open file, and the format with a signature that it is read in; null for plain text.
struct OpenFile {
  OpenFile(const Path& path, const FileFormat& given) : in(file_for(path)) {
    const FileStart start(in);
    const auto found =
        std::ranges::find_if(formats, [&](const Format& entry) { return entry.matches(start); });
    const Format* detected = found == formats.end() ? nullptr : &*found;
    if (given.name == "auto" && detected == nullptr) refuse_unread_format(start);
    // An array is no text, so a layout only says how its numbers are meant.
    const bool is_array = detected != nullptr && detected->read_matrix != nullptr &&
                          (detected->name != "matrix_market" || given.name == "adjacency_matrix") &&
                          find_named(formats, given.name) == nullptr;
    format = given.name == "auto" || is_array ? detected : find_named(formats, given.name);
    if (format == nullptr && detected != nullptr) {
      warnings.push_back(
          fmt::format("{} looks like the format {}, but is read as plain text, since data.format is {}",
                      in.path().string(), detected->name, given.name));
    }
  }

  MatrixFile matrix(const FileFormat& given) {
    MatrixFile read =
        format == nullptr ? read_text_matrix(in.path(), in.rest(), given) : format->read_matrix(in, given);
    read.require_valid(in.path());
    if (given.transposed) read.transpose(in.path());
    return read;
  }

  InputStream in;
  const Format* format = nullptr;
  std::vector<std::string> warnings;
};

}  // namespace

std::vector<Option> format_options(Contents contents) {
  const bool is_table = contents == Contents::table;
  std::vector<std::string> names{"auto"};
  if (is_table) names.emplace_back("text");
  for (const Layout& layout : layouts) {
    if (!is_table) names.emplace_back(layout.name);
  }
  for (const Format& format : formats) {
    if (!is_table || format.read_matrix != nullptr) names.emplace_back(format.name);
  }
  names.emplace_back(released::data_format);
  std::vector<Option> options{
      {"format", type::choice(names), "auto",
       "The file's format. A run stores the one that auto found. release_0.1 is how runs of that release are "
       "read."},
      {"array", type::text(), Option::unset,
       "Which array of an .npz or HDF5 file, such as layers/counts. If not set: the only matrix, or "
       "AnnData's X."}};
  if (is_table)
    options.push_back({"transpose", type::flag(), Option::unset,
                       "Whether the samples are the file's columns, and the features its rows."});
  return options;
}

TableContents read_table_contents(const Path& path, const FileFormat& format) {
  OpenFile file(path, format);
  TableContents table{file.in.path(), file.format == nullptr ? "text" : std::string(file.format->name)};
  table.warnings = file.warnings;
  if (file.format != nullptr && file.format->read_matrix == nullptr) {
    throw InputError("{}: received the format {}, expected a table. {}", table.path.string(), table.format,
                     table.format == "json" ? "In Python: pandas.read_json(FILE).to_csv('table.csv', "
                                              "index=False), with lines=True for JSON Lines"
                                            : "The experiments hierarchy and network read it");
  }
  if (file.format != nullptr || format.transposed) {
    table.matrix = file.matrix(format);
  } else {
    table.text = file.in.rest();
  }
  return table;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the text is moved, and the request is changed
GraphFile read_graph_text(const Path& path, std::string text, GraphRequest request) {
  std::string& name = request.format.name;
  std::vector<std::string> warnings;
  // Data in memory may follow a file of any format.
  if (!request.format.is_released() && find_named(layouts, name) == nullptr)
    name = choose_layout(path, text, request,
                         {.warn = [&](const std::string& warning) { warnings.push_back(warning); }});
  GraphFile graph = find_named(layouts, request.format.is_released() ? "edges" : name)
                        ->read(path, std::move(text), request);
  graph.list.format = name;
  graph.warnings.insert(graph.warnings.end(), warnings.begin(), warnings.end());
  return graph;
}

GraphFile read_graph_file(const Path& path, const GraphRequest& request) {
  OpenFile file(path, request.format);
  GraphFile graph = file.format == nullptr ? read_graph_text(file.in.path(), file.in.text(), request)
                    : file.format->read_graph != nullptr
                        ? file.format->read_graph(file.in, request)
                        : graph_of_matrix(file.matrix(request.format), file.in.path(), request);
  if (file.format != nullptr) graph.list.format = file.format->name;
  graph.warnings.insert(graph.warnings.end(), file.warnings.begin(), file.warnings.end());
  return graph;
}

Contents likely_contents(const Path& path, const GraphRequest& as_hierarchy, const GraphRequest& as_network) {
  const FileFormat& given = as_hierarchy.format;
  if (const Layout* layout = find_named(layouts, given.name)) return layout->contents;
  if (given.name == "text" || given.transposed) return Contents::table;
  OpenFile file(path, given);
  if (file.format != nullptr) {
    if (file.format->name != "matrix_market" && file.format->name != "npz") return file.format->contents;
    const MatrixFile matrix = file.matrix(given);
    return matrix.sparse && matrix.rows() == matrix.columns() ? Contents::network : Contents::table;
  }
  const std::string text = file.in.text();
  for (const GraphRequest* request : {&as_hierarchy, &as_network}) {
    try {
      const std::string layout = choose_layout(file.in.path(), text, *request);
      if (is_likely_graph(layout, file.in.path(), text, given)) return find_named(layouts, layout)->contents;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a table's reader gives its own message
    }
  }
  return Contents::table;
}

std::vector<Path> files_read_for(const Path& path) {
  const std::optional<Path> matrix = is_directory(path) ? find_compressed(path / "matrix.mtx") : path;
  const std::optional<Path> nodes = is_directory(path) ? find_compressed(path / "nodes.dmp") : path;
  std::vector<Path> files = matrix ? files_beside_10x_matrix(*matrix) : std::vector<Path>();
  const bool is_dump = nodes && plain_extension(*nodes) == ".dmp";
  for (const auto& file : {matrix, nodes, is_dump ? names_beside_ncbi_nodes(*nodes) : std::nullopt}) {
    if (file) files.push_back(*file);
  }
  return files;
}

}  // namespace horo
