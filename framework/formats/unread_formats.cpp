#include <array>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/file_start.hpp>
#include <horo/framework/formats/xml.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

using namespace std::string_view_literals;

struct UnreadFormat {
  const char* title;
  bool (*matches)(const FileStart&);
  const char* conversion;
};

bool is_zip(const FileStart& file) { return file.bytes.starts_with("PK\3\4"); }

bool is_workbook(const FileStart& file) {
  return file.bytes.starts_with("\xD0\xCF\x11\xE0") ||
         (is_zip(file) && (file.contains("[Content_Types].xml") || file.contains("xl/") ||
                           file.contains("opendocument.spreadsheet")));
}

bool is_turtle(const FileStart& file) {
  return is_one_of(file.extension, {".ttl", ".nt", ".n3"}) || file.has_line("@prefix ") ||
         file.has_line("PREFIX ") ||
         (file.text().starts_with("<http") && (file.contains("> .\n") || file.contains("> .\r")));
}

// A zip archive comes after the formats that are made of one.
constexpr std::array unread_formats{
    UnreadFormat{"an Excel workbook", is_workbook,
                 "Save the sheet as 'CSV UTF-8', or in Python: pandas.read_excel(FILE).to_csv('table.csv', "
                 "index=False)"},
    UnreadFormat{"a Parquet file", [](const FileStart& file) { return file.bytes.starts_with("PAR1\x15"); },
                 "In Python: pandas.read_parquet(FILE).to_csv('table.csv', index=False)"},
    UnreadFormat{"an Arrow or Feather file",
                 [](const FileStart& file) { return file.bytes.starts_with("ARROW1\0"sv); },
                 "In Python: pandas.read_feather(FILE).to_csv('table.csv', index=False)"},
    UnreadFormat{"a PyTorch file",
                 [](const FileStart& file) { return is_zip(file) && file.contains("/data.pkl"); },
                 "In Python: numpy.save('array.npy', torch.load(FILE).numpy())"},
    UnreadFormat{"a Python pickle",
                 [](const FileStart& file) {
                   return (file.bytes.size() > 1 && file.bytes[0] == '\x80' && file.bytes[1] >= 2 &&
                           file.bytes[1] <= 5) ||
                          is_one_of(file.extension, {".pkl", ".pickle"});
                 },
                 "If you trust it, in Python: pandas.DataFrame(pandas.read_pickle(FILE)).to_csv('table.csv', "
                 "index=False)"},
    UnreadFormat{"an RDS file of R",
                 [](const FileStart& file) {
                   return file.bytes.starts_with("X\n\0\0\0"sv) || file.extension == ".rds";
                 },
                 "In R: write.csv(readRDS(FILE), 'table.csv')"},
    UnreadFormat{"an RData file of R",
                 [](const FileStart& file) {
                   return file.bytes.starts_with("RDX2\n") || file.bytes.starts_with("RDX3\n");
                 },
                 "In R: write.csv(get(load(FILE)), 'table.csv')"},
    UnreadFormat{
        "a MATLAB file",
        [](const FileStart& file) { return file.bytes.starts_with("MATLAB ") && file.contains("MAT-file"); },
        "In Python: numpy.save('array.npy', scipy.io.loadmat(FILE)[NAME])"},
    UnreadFormat{"an SQLite database",
                 [](const FileStart& file) { return file.bytes.starts_with("SQLite format 3\0"sv); },
                 "In a shell: sqlite3 -header -csv FILE 'select * from TABLE' > table.csv"},
    UnreadFormat{"a tar archive",
                 [](const FileStart& file) {
                   return file.bytes.size() > 262 && file.bytes.substr(257, 5) == "ustar" &&
                          file.contains("\0"sv);
                 },
                 "Unpack it, and name the file or folder inside: tar xf FILE"},
    UnreadFormat{"a zip archive", is_zip, "Unpack it, and name the file inside: unzip FILE"},
    UnreadFormat{"RDF in Turtle or N-Triples", is_turtle,
                 "In Python: rdflib.Graph().parse(FILE).serialize('terms.rdf', format='xml')"},
    UnreadFormat{"OWL in another syntax than RDF/XML",
                 [](const FileStart& file) {
                   return xml_root_name(file.text()) == "Ontology" || file.has_line("Prefix(") ||
                          file.has_line("Prefix: ");
                 },
                 "With ROBOT: robot convert --input FILE --output terms.owl"},
    UnreadFormat{"a NEXUS file",
                 [](const FileStart& file) { return lowercase(file.text().substr(0, 6)) == "#nexus"; },
                 "In Python: Bio.Phylo.convert(FILE, 'nexus', 'tree.nwk', 'newick')"},
    UnreadFormat{"a phyloXML file",
                 [](const FileStart& file) { return xml_root_name(file.text()) == "phyloxml"; },
                 "In Python: Bio.Phylo.convert(FILE, 'phyloxml', 'tree.nwk', 'newick')"},
    UnreadFormat{"a GEXF file", [](const FileStart& file) { return xml_root_name(file.text()) == "gexf"; },
                 "In Python: networkx.write_edgelist(networkx.read_gexf(FILE), 'edges.csv', delimiter=',', "
                 "data=False)"},
    UnreadFormat{
        "a Pajek file",
        [](const FileStart& file) { return file.has_line("*Vertices ") || file.has_line("*vertices "); },
        "In Python: networkx.write_edgelist(networkx.read_pajek(FILE), 'edges.csv', delimiter=',', "
        "data=False)"},
    UnreadFormat{"a Graphviz file",
                 [](const FileStart& file) {
                   return is_one_of(file.extension, {".dot", ".gv"}) ||
                          (file.text().starts_with("digraph ") && file.contains("{"));
                 },
                 "In a shell: gv2gml FILE > graph.gml"},
    UnreadFormat{
        "an ARFF file",
        [](const FileStart& file) { return file.has_line("@attribute ") || file.has_line("@ATTRIBUTE "); },
        "In Python: pandas.DataFrame(scipy.io.arff.loadarff(FILE)[0]).to_csv('table.csv', index=False)"},
    UnreadFormat{"a web page",
                 [](const FileStart& file) {
                   return is_one_of(file.text().substr(0, 14), {"<!doctype html"}) ||
                          file.text().starts_with("<html");
                 },
                 "A download may have failed, or have saved the page about the file"},
    UnreadFormat{"XML that is neither GraphML nor RDF/XML",
                 [](const FileStart& file) { return file.text().starts_with("<?xml"); },
                 "Save its table or its edges as CSV"},
};

}  // namespace

void refuse_unread_format(const FileStart& file) {
  for (const auto& [title, matches, conversion] : unread_formats) {
    if (matches(file))
      throw InputError("{}: received {}, expected a format that Horo reads, such as CSV. {}",
                       file.path.string(), title, conversion);
  }
}

}  // namespace horo
