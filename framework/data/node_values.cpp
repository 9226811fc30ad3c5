#include <set>
#include <tuple>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns.hpp>
#include <horo/framework/data/edge_list.hpp>
#include <horo/framework/data/node_values.hpp>

namespace horo {
namespace {

// Numbered classes are names of nodes too, but they repeat. So are pandas' row numbers, under a blank
// heading.
Index column_of_nodes(const RecordReader& reader, const NodeNames& names) {
  return std::ranges::max(indices(reader.width()), {}, [&](Index column) {
    std::set<Node> found;
    for (const Record& record : reader.sample()) found.insert(names.find(record.cells[column]));
    found.erase(no_node);
    const std::string& heading = reader.sample().front().cells[column];
    return std::tuple(!found.empty() && is_node_heading(heading), found.size(),
                      reader.width() == 2 || !heading.empty());
  });
}

Index column_of_values(const RecordReader& reader, Index of_nodes, const std::string& heading) {
  const std::vector<std::string>& first = reader.sample().front().cells;
  std::vector<Index> others = indices(reader.width());
  std::erase_if(others, [&](Index column) {
    return column == of_nodes || (column == 0 && reader.width() > 2 && first[0].empty());
  });
  if (others.size() == 1) return others.front();
  if (const auto headed = find_column(first, reader.path(), heading)) return *headed;
  throw InputError("{} ({}): received {}, expected a node and its {}, or a column headed '{}'",
                   reader.path().string(), reader.description(), counted(reader.width(), "column"), heading,
                   heading);
}

}  // namespace

std::vector<std::string> read_node_values(const Path& path, const std::string& heading,
                                          const NodeNames& names, const Log& log) {
  RecordReader reader(path, read_file(path), {});
  const Index of_nodes = column_of_nodes(reader, names);
  const Index of_values = column_of_values(reader, of_nodes, heading);
  if (reader.width() > 2 || of_nodes > 0)
    log.note(fmt::format("{}: nodes from column {}, and each one's {} from column {}",
                         path.filename().string(), of_nodes + 1, heading, of_values + 1));
  std::vector<std::string> values(names.size());
  std::vector<std::string> unknown;
  for (Record record; reader.next(record);) {
    const std::string& name = record.cells[of_nodes];
    const std::string& value = record.cells[of_values];
    const Node node = names.find(name);
    if (node == no_node) {
      // A first row that names no node is the header.
      if (record.line != reader.sample().front().line) unknown.push_back(name);
    } else if (values[node].empty() || values[node] == value) {
      values[node] = value;
    } else {
      throw InputError("{}:{}: received {} for {}, expected one value, and it has {} already", path.string(),
                       record.line, excerpt(value), excerpt(name), excerpt(values[node]));
    }
  }
  if (std::ranges::all_of(values, &std::string::empty)) {
    throw InputError("{}: received names such as {}, expected nodes of the graph, such as {}", path.string(),
                     excerpt(reader.sample().back().cells[0]), excerpt(names[0]));
  }
  if (!unknown.empty())
    log.warn(fmt::format("{} lists {} that no edge has, left out: {}", path.filename().string(),
                         counted(std::ssize(unknown), "node"), listed(unknown, 5)));
  return values;
}

}  // namespace horo
