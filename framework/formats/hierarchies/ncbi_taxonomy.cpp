// The taxdump files of the NCBI Taxonomy database.
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/hierarchies/readers.hpp>

namespace horo {
namespace {

// Calls `visit` with the first four fields of each row.
void for_each_dump_row(InputStream& in, const std::function<void(const std::array<std::string, 4>&)>& visit) {
  std::array<std::string, 4> fields;
  while (const auto line = in.next_line()) {
    if (trim(*line).empty()) continue;
    std::string_view rest = *line;
    for (std::string& field : fields) {
      const std::size_t end = std::min(rest.find("\t|"), rest.size());
      field = trim(rest.substr(0, end));
      rest.remove_prefix(std::min(end + 2, rest.size()));
    }
    if (!parse_integer(fields[0]) || fields[1].empty())
      throw InputError("{}: received {}, expected a tax_id and more fields, each ended by a tab and a bar",
                       in.where(), excerpt(*line));
    visit(fields);
  }
}

}  // namespace

std::optional<Path> names_beside_ncbi_nodes(const Path& nodes) {
  return find_compressed(nodes.parent_path() / "names.dmp");
}

GraphFile read_ncbi_taxonomy(InputStream& in, const GraphRequest& /*request*/) {
  GraphFile file{{in.path().string(), {}, {}, {}}, "; NCBI taxonomy"};
  NodeNames& names = file.list.names;
  for_each_dump_row(in, [&](const auto& fields) {
    if (!parse_integer(fields[1]))
      throw InputError("{}: received {}, expected the parent's tax_id, as in nodes.dmp", in.where(),
                       excerpt(fields[1]));
    names.add(fields[0]);
    // The root is its own parent.
    if (fields[0] != fields[1]) file.list.add(fields[0], fields[1]);
  });
  const std::optional<Path> beside = names_beside_ncbi_nodes(in.path());
  file.description += beside ? ", with the scientific names of " + beside->filename().string()
                             : ", with no names.dmp beside it";
  if (!beside) return file;
  InputStream names_file(*beside);
  for_each_dump_row(names_file, [&](const auto& fields) {
    if (fields[3] == "scientific name" && names.find(fields[0]) != no_node)
      names.set_display_name(names.find(fields[0]), fields[1]);
  });
  return file;
}

}  // namespace horo
