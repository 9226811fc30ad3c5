#include <set>
#include <tuple>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/node_values.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

// Numeric labels and row numbers can also match node names. So the choice goes by a node heading, then by the
// number of distinct nodes (labels repeat), then against a row-index heading.
Index column_of_nodes(const RecordReader& reader, const NodeNames& names) {
  const auto fitness = [&](Index column) {
    std::set<Node> found;
    for (const Record& record : reader.sample())
      found.insert(names.find(node_name_in(record.cells[column], names)));
    found.erase(no_node);
    return std::tuple(!found.empty() && is_node_heading(reader.sample().front().cells[column]), found.size(),
                      !is_row_index(reader, column));
  };
  std::vector<decltype(fitness(0))> fits(reader.width());
  std::ranges::transform(indices(reader.width()), fits.begin(), fitness);
  const auto best = std::ranges::max_element(fits);
  const auto tied = std::find(best + 1, fits.end(), *best);
  if (tied != fits.end() && reader.width() > 2 && std::get<1>(*best) > 1) {
    throw InputError(
        "{}: received nodes in both column {} and column {}, expected just one of them to be headed 'node'",
        reader.path().string(), best - fits.begin() + 1, tied - fits.begin() + 1);
  }
  return best - fits.begin();
}

Index column_of_values(const RecordReader& reader, Index node_column, const std::string& heading) {
  const std::vector<std::string>& first = reader.sample().front().cells;
  std::vector<Index> others = indices(reader.width());
  std::erase_if(others, [&](Index column) { return column == node_column || is_row_index(reader, column); });
  if (others.size() == 1) return others.front();
  if (const auto headed = find_column(first, reader.path(), heading)) return *headed;
  throw InputError("{} ({}): received {}, expected a node and its {}, or a column headed '{}'",
                   reader.path().string(), reader.description(), counted(reader.width(), "column"), heading,
                   heading);
}

// Row 1 is a header if its node is unknown and its value is unique; a mistyped node's value would recur.
bool starts_with_header(const RecordReader& reader, std::optional<bool> setting, Index node_column,
                        Index value_column, const NodeNames& names) {
  const std::vector<std::string>& first = reader.sample().front().cells;
  return FirstRow(setting)
      .has_heading(first[node_column].empty())
      .expect(names.find(node_name_in(first[node_column], names)) != no_node)
      .expect(occurs_below(reader, first[value_column], value_column))
      .is_header();
}

}  // namespace

bool is_row_index(const RecordReader& reader, Index column) {
  return reader.width() > 2 && is_index_heading(reader.sample().front().cells[column]);
}

std::string node_name_in(const std::string& cell, const NodeNames& names) {
  const Node node = names.find_by_either_name(cell);
  return node != no_node ? names[node] : respelled_if_whole(cell);
}

std::vector<std::string> read_node_values(TextInput input, const std::string& heading, const NodeNames& names,
                                          const Log& log) {
  const Path& path = input.path;
  RecordReader reader(path, std::move(input.bytes), input.format);
  const Index node_column = column_of_nodes(reader, names);
  const Index value_column = column_of_values(reader, node_column, heading);
  if (reader.width() > 2 || node_column > 0)
    log.note(fmt::format("{}: nodes from column {}, and each one's {} from column {}",
                         path.filename().string(), node_column + 1, heading, value_column + 1));
  std::vector<std::string> values(names.size());
  std::vector<std::string> unknown;
  Record record;
  if (starts_with_header(reader, input.format.header, node_column, value_column, names)) reader.next(record);
  while (reader.next(record)) {
    const std::string& name = record.cells[node_column];
    const std::string& value = record.cells[value_column];
    const Node node = names.find(node_name_in(name, names));
    if (node == no_node) {
      unknown.push_back(name);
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
  std::ranges::for_each(reader.warnings(), log.warn);
  return values;
}

}  // namespace horo
