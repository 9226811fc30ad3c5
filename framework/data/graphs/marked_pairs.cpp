#include <map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/node_values.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

class MarkedPairReader {
 public:
  MarkedPairReader(TextInput input, const Graph& graph, const std::string& bare_types)
      : reader_(input.path, std::move(input.bytes), input.format),
        graph_(graph),
        types_(two_types(bare_types)) {
    if (reader_.width() < 2) {
      throw InputError("{} ({}): received one column, expected two nodes, and perhaps 1 or 0",
                       input.path.string(), reader_.description());
    }
    first_column_ = is_row_index(reader_, 0) ? 1 : 0;
    has_header_ = FirstRow(input.format.header)
                      .has_heading(first_column_ > 0)
                      .expect(may_be_node(0))
                      .expect(may_be_node(1))
                      .is_header();
  }

  MarkedPairs read(const Log& log) {
    Record record;
    if (has_header_) reader_.next(record);
    while (reader_.next(record)) add(record);
    if (pairs_.links.empty())
      throw InputError("{} has no links, expected at least one", reader_.path().string());
    log.note(fmt::format("{}: {} and {}{}; {}, {}", reader_.path().filename().string(),
                         counted(std::ssize(pairs_.links), "link"),
                         counted(std::ssize(pairs_.non_links), "unlinked pair"),
                         repeats_ > 0 ? ", leaving out " + counted(repeats_, "repeated link") : "",
                         reader_.description(), has_header_ ? "with a header" : "no header"));
    std::ranges::for_each(reader_.warnings(), log.warn);
    return pairs_;
  }

 private:
  const std::string& cell(const Record& record, int column) const {
    return record.cells[first_column_ + column];
  }

  Node node_in(const Record& record, int column) const {
    const Node node = graph_.names.find(node_name_in(cell(record, column), graph_.names));
    return node != no_node || !types_ ? node
                                      : graph_.names.find(types_->at(column) + ":" + cell(record, column));
  }

  // An unknown name with a digit is more likely a mistyped node than a heading.
  bool may_be_node(int column) const {
    const Record& first = reader_.sample().front();
    return node_in(first, column) != no_node ||
           (!is_node_heading(cell(first, column)) &&
            cell(first, column).find_first_of("0123456789") != std::string::npos);
  }

  bool marks_link(const Record& record) const {
    if (reader_.width() == first_column_ + 2) return true;
    const std::string& mark = cell(record, 2);
    if (reader_.number(mark) == 1 || is_one_of(mark, {"true", "yes"})) return true;
    if (reader_.number(mark) == 0 || is_one_of(mark, {"false", "no"})) return false;
    refuse(record, excerpt(mark), "1 for a link or 0 for none");
  }

  void add(const Record& record) {
    const Edge pair{node_in(record, 0), node_in(record, 1)};
    if (pair.from == no_node || pair.to == no_node) {
      refuse(record, excerpt(cell(record, pair.from == no_node ? 0 : 1)),
             "a node of the graph, named like " + excerpt(graph_.names[0]));
    }
    if (pair.from == pair.to) refuse(record, excerpt(cell(record, 1)), "two different nodes");
    const bool is_link = marks_link(record);
    if (!is_link && graph_.pairs.contains(pair))
      refuse(record, excerpt(cell(record, 2)), "1, since the graph has this edge");
    const auto [first, is_new] =
        marks_.emplace(graph_.kind.directed ? pair : std::min(pair, {pair.to, pair.from}), is_link);
    if (first->second != is_link) refuse(record, "this pair as both a link and none", "one of them");
    if (is_link && !is_new) {
      ++repeats_;
    } else {
      (is_link ? pairs_.links : pairs_.non_links).push_back(pair);
    }
  }

  [[noreturn]] void refuse(const Record& record, const std::string& received,
                           const std::string& expected) const {
    throw InputError("{}:{}: received {}, expected {}", reader_.path().string(), record.line, received,
                     expected);
  }

  RecordReader reader_;
  const Graph& graph_;
  std::optional<std::array<std::string, 2>> types_;
  Index first_column_ = 0;
  bool has_header_ = false;
  MarkedPairs pairs_;
  std::map<Edge, bool> marks_;
  Index repeats_ = 0;
};

}  // namespace

MarkedPairs read_marked_pairs(TextInput input, const Graph& graph, const Log& log,
                              const std::string& bare_types) {
  const std::string types = bare_types.empty() ? types_in_name(input.path) : bare_types;
  return MarkedPairReader(std::move(input), graph, types).read(log);
}

}  // namespace horo
