#include <array>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/text_input.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {

namespace {

// Such as "source" for "Source_ID" or "node" for "Node 1".
std::string heading_stem(std::string_view cell) {
  std::string stem = lowercase(cell);
  std::erase_if(stem,
                [](char byte) { return std::string_view(" _-.:#").find(byte) != std::string_view::npos; });
  for (const std::string_view ending : {"1", "2", "id", "name", "node"}) {
    if (stem.size() > ending.size() && stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
  }
  return stem;
}

bool is_start_heading(std::string_view cell) {
  return is_one_of(heading_stem(cell), {"child", "descendant", "hyponym", "source", "src", "from"});
}
bool is_end_heading(std::string_view cell) {
  return is_one_of(heading_stem(cell),
                   {"parent", "ancestor", "hypernym", "target", "dst", "dest", "destination", "to"});
}
bool is_weight_heading(std::string_view cell) {
  return is_one_of(cell, {"weight", "weights", "w", "count", "strength"});
}

bool leaves_out_weights(const Options& data) {
  return data.has("weight") && lowercase(data.text("weight")) == "none";
}

class EdgeListReader {
 public:
  EdgeListReader(TextInput input, const Options& data, const Log& log)
      : data_(data), log_(log), format_(input.format), reader_(input.path, std::move(input.bytes), format_) {
    if (reader_.width() < 2) {
      throw InputError("{}:{}: received one column, {}, expected two nodes in each row", input.path.string(),
                       first().line, excerpt(first().cells[0]));
    }
    if (format_.header ? *format_.header : first_row().is_header()) {
      Record header;
      reader_.next(header);
      headings_ = header.cells;
    }
    choose_columns();
    for (const Index column : {from_, to_}) {
      if (holds_ids_as_floats(column)) float_columns_.push_back(column);
    }
  }

  EdgeList read(NodeNames known) {
    EdgeList list{reader_.path().string(), std::move(known), {}, {}};
    const Index known_nodes = list.names.size();
    if (!headings_.empty()) list.headings = {headings_[from_], headings_[to_]};
    for (Record record; reader_.next(record);) {
      if (record.cells[from_].empty() && record.cells[to_].empty()) refuse(record, from_, "a node");
      for (const Index column : float_columns_) {
        if (record.cells[column].ends_with(".0"))
          record.cells[column].resize(record.cells[column].size() - 2);
      }
      if (is_node_heading(record.cells[from_]) && is_node_heading(record.cells[to_]) && !format_.header) {
        log_.warn(fmt::format("{}:{}: {} and {} look like headings, but are taken for an edge", list.source,
                              record.line, excerpt(record.cells[from_]), excerpt(record.cells[to_])));
      }
      // A root is often listed with an empty parent.
      if (record.cells[from_].empty() || record.cells[to_].empty()) {
        list.names.add(record.cells[from_] + record.cells[to_]);
        ++one_ended_rows_;
        continue;
      }
      list.add(record.cells[from_], record.cells[to_]);
      if (!weight_) continue;
      list.weights.push_back(reader_.number(record.cells[*weight_]).value_or(NAN));
      if (!(list.weights.back() > 0) || std::isinf(list.weights.back()))
        refuse(record, *weight_, "a weight above 0; data.weight=none leaves the column out");
    }
    if (list.edges.empty()) throw InputError("{} has no edges, expected at least one", list.source);
    if (headings_.empty() && !format_.header) require_first_row_to_be_an_edge(list, known_nodes);
    report(list);
    return list;
  }

 private:
  const Record& first() const { return reader_.sample().front(); }

  FirstRow first_row() const {
    const std::vector<std::string>& cells = first().cells;
    FirstRow row;
    row.has_heading(std::ranges::count_if(cells, is_node_heading) >= 2);
    for (const char* key : {"from", "to", "weight"}) {
      row.has_heading(!row.is_header() && data_.has(key) && !parse_integer(data_.text(key)) &&
                      find_column(cells, reader_.path(), data_.text(key)));
    }
    if (reader_.sample().size() == 1) return row;

    const auto is_word = [&](Index column) {
      return !cells[column].empty() && is_word_above_numbers(reader_, column);
    };
    const bool is_wide = reader_.width() > 2;
    row.has_heading(is_wide && cells[0].empty() && reader_.looks_numeric(0));  // above pandas' row numbers
    // A single word among numeric ids may be a node, so a header needs words in both columns.
    if (!is_wide || !is_word(2)) return row.expect(!is_word(0)).expect(!is_word(1));
    // A word in the weight column is a bad weight, not a heading, if the row's nodes look like the others.
    const auto is_node_below = [&](const std::string& name) {
      return !name.empty() && (occurs_below(reader_, name, 0) || occurs_below(reader_, name, 1));
    };
    return row.has_heading(is_weight_heading(cells[2]))
        .expect(reader_.number(cells[0]) && reader_.number(cells[1]))
        .expect(is_node_below(cells[0]))
        .expect(is_node_below(cells[1]));
  }

  // pandas writes the ids of a column as 7.0 once one of its cells, such as a root's parent, is empty.
  bool holds_ids_as_floats(Index column) const {
    const auto rows = std::span(reader_.sample()).subspan(headings_.empty() ? 0 : 1);
    return std::ranges::all_of(rows, [&](const Record& record) {
      const std::string& cell = record.cells[column];
      return cell.empty() || (cell.ends_with(".0") && parse_integer(cell.substr(0, cell.size() - 2)));
    });
  }

  std::optional<Index> column(const char* key, bool (*is_heading)(std::string_view)) const {
    if (data_.has(key))
      return resolve_column(headings_, reader_.width(), reader_.path(), data_.text(key), data_.where(key));
    const auto found = std::ranges::find_if(headings_, is_heading);
    return found == headings_.end() ? std::nullopt : std::optional(found - headings_.begin());
  }

  void choose_columns() {
    const std::optional<Index> from = column("from", is_start_heading);
    const std::optional<Index> to = column("to", is_end_heading);
    // pandas and R put their row numbers under a blank heading.
    const Index first_column = reader_.width() > 2 && !headings_.empty() && headings_[0].empty() ? 1 : 0;
    const auto first_but = [&](std::optional<Index> taken) {
      return taken == first_column ? first_column + 1 : first_column;
    };
    from_ = from.value_or(first_but(to));
    to_ = to.value_or(first_but(from_));
    if (from_ == to_)
      throw InputError("{}: received column {} for both ends of the edges, expected two columns",
                       data_.where("to"), to_ + 1);
    if (leaves_out_weights(data_)) return;
    weight_ = column("weight", is_weight_heading);
    if (!weight_ && headings_.empty() && reader_.width() == 3 && from_ + to_ == 1 && reader_.looks_numeric(2))
      weight_ = 2;
  }

  // Two names that occur only in the first row may be unknown headings or an isolated edge: ambiguous.
  void require_first_row_to_be_an_edge(const EdgeList& list, Index known_nodes) const {
    const Edge ends{list.names.find(first().cells[from_]), list.names.find(first().cells[to_])};
    const auto touches = [&](Edge edge) {
      return edge.from == ends.from || edge.from == ends.to || edge.to == ends.from || edge.to == ends.to;
    };
    if (list.edges.size() == 1 || std::min(ends.from, ends.to) < known_nodes ||
        std::ranges::count_if(list.edges, touches) > 1)
      return;
    if (reader_.number(first().cells[from_]) || reader_.number(first().cells[to_])) return;
    throw InputError(
        "{}:{}: {} and {} occur nowhere else, so this row may be a header or an edge; set data.header to "
        "true or false",
        list.source, first().line, excerpt(first().cells[from_]), excerpt(first().cells[to_]));
  }

  std::string title(Index column) const {
    return headings_.empty() || headings_[column].empty() ? fmt::format("column {}", column + 1)
                                                          : excerpt(headings_[column]);
  }

  [[noreturn]] void refuse(const Record& record, Index column, std::string_view expected) const {
    throw InputError(
        "{}:{}: {}: received {}, expected {}", reader_.path().string(), record.line, title(column),
        record.cells[column].empty() ? "an empty cell" : excerpt(record.cells[column]), expected);
  }

  void report(const EdgeList& list) const {
    log_.note(fmt::format("{}: {} from {} to {}{}; {}, {}", reader_.path().filename().string(),
                          counted(std::ssize(list.edges), "edge"), title(from_), title(to_),
                          weight_ ? ", weighted by " + title(*weight_) : "", reader_.description(),
                          headings_.empty() ? "no header" : "with a header"));
    std::vector<std::string> unused;
    for (Index j = 0; j < reader_.width(); ++j) {
      if (j != from_ && j != to_ && j != weight_) unused.push_back(title(j));
    }
    if (!unused.empty()) log_.note("not used: " + listed(unused, 6));
    if (one_ended_rows_ > 0)
      log_.note(fmt::format("{} with an empty end: taken for a node, and not for an edge",
                            counted(one_ended_rows_, "row")));
    warn_of_look_alikes("nodes", list.names.all(), log_);
    for (const char* mark : {"NA", "NULL", "null", "NaN", "nan", "None", "N/A", "#N/A"}) {
      if (list.names.find(mark) != no_node)
        log_.warn(fmt::format(
            "'{}' is taken for a node; if it means that there is none, leave those cells empty", mark));
    }
  }

  const Options& data_;
  const Log& log_;
  TextFormat format_;
  RecordReader reader_;
  std::vector<std::string> headings_;
  Index from_ = 0;
  Index to_ = 1;
  std::optional<Index> weight_;
  std::vector<Index> float_columns_;
  Index one_ended_rows_ = 0;
};

EdgeList edges_from_memory(const EdgeList& given, const Options& data, NodeNames known) {
  for (const std::string_view key : {"from", "to", "weight"}) {
    if (!data.has(key) || (key == "weight" && leaves_out_weights(data))) continue;
    throw InputError(
        "{}: received the column {} for a GraphInput, which has no columns; expected a Frame or a file",
        data.where(key), excerpt(data.text(key)));
  }
  EdgeList list{std::string(memory_path), std::move(known), {}, {}, given.headings};
  if (!leaves_out_weights(data)) list.weights = given.weights;
  for (const std::string& name : given.names.all()) list.names.add(name);
  for (const auto& [from, to] : given.edges) list.add(given.names[from], given.names[to]);
  return list;
}

}  // namespace

bool is_node_heading(std::string_view cell) {
  return is_start_heading(cell) || is_end_heading(cell) ||
         is_one_of(heading_stem(cell), {"id", "node", "name", "vertex"});
}

std::vector<Option> edge_list_options(const std::string& path_help) {
  return std::vector<Option>{
             {"path", type::path(), Option::required, path_help},
             {"from", type::text(), Option::unset,
              "The column where edges start, by name or by number from 1. Detected if not set."},
             {"to", type::text(), Option::unset, "The column where edges end."},
             {"weight", type::text(), Option::unset,
              "The column of weights, or none. If not set: one headed weight or count, or the third of three "
              "without a header."},
         } +
         TextFormat::options();
}

EdgeList read_edge_list(const Options& data, const Log& log, NodeNames known) {
  if (const auto* given = data.in_memory<EdgeList>("path"))
    return edges_from_memory(*given, data, std::move(known));
  return EdgeListReader(TextInput::of_setting(data, "path", TextFormat::from(data)), data, log)
      .read(std::move(known));
}

EdgeList read_edge_list(const Path& path, const Options& data, const Log& log, NodeNames known) {
  return EdgeListReader(TextInput::of_file(path, TextFormat::from(data)), data, log).read(std::move(known));
}

}  // namespace horo
