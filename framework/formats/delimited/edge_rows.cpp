#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/readers.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

class EdgeRowReader {
 public:
  EdgeRowReader(const Path& path, std::string text, const GraphRequest& request, const EdgeColumns& given)
      : request_(request),
        data_(request.data),
        given_(given),
        is_released_(request.format.is_released()),
        header_setting_(request.format.header ? request.format.header : given.has_header),
        list_separator_(data_.has("list_separator") ? data_.text("list_separator") : ""),
        reader_(path, std::move(text), request.format),
        file_{{path.string(), {}, {}, {}}, ""} {
    if (reader_.width() < 2)
      throw InputError(
          "{}:{}: received one column, {}, expected two nodes in each row; data.format names another layout",
          path.string(), first().line, excerpt(first().cells[0]));
    if (header_setting_ ? *header_setting_ : first_row().is_header()) {
      Record header;
      reader_.next(header);
      headings_ = header.cells;
    }
    choose_columns();
    if (!headings_.empty()) file_.list.headings = {headings_[from_], headings_[to_]};
    if (!is_released_) choose_link_column();
    for (const Index column : {from_, to_}) {
      if (holds_ids_as_floats(column)) float_columns_.push_back(column);
    }
  }

  std::pair<Index, Index> ends() const { return {from_, to_}; }

  GraphFile read() {
    RelationFilter relations(request_, {});
    for (Record record; reader_.next(record);) {
      if (!is_released_ && !holds_nodes(record)) continue;
      if (link_ && !marks_link(record)) {
        if (guesses_link_) {
          throw InputError(
              "{}:{}: {} is {}, which may say that the pair is not linked; set data.link={} to leave such "
              "rows out, or data.link=none",
              file_.list.source, record.line, title(*link_), record.cells[*link_], headings_[*link_]);
        }
        ++file_.left_out["pairs marked as not linked"];
      } else if (!given_.relation || relations.keeps(record.cells[*given_.relation])) {
        add(record);
      }
    }
    if (given_.relation) relations.report(file_);
    if (headings_.empty() && !header_setting_) require_first_row_to_be_an_edge();
    describe();
    if (!is_released_) warn_of_other_readings();
    if (request_.wants_lengths() && !data_.has("length")) warn_of_other_lengths();
    return std::move(file_);
  }

 private:
  const Record& first() const { return reader_.sample().front(); }
  std::span<const Record> sampled_rows() const {
    return std::span(reader_.sample()).subspan(headings_.empty() ? 0 : 1);
  }

  void add(Record& record) {
    EdgeList& list = file_.list;
    for (const Index column : float_columns_) {
      std::string& cell = record.cells[column];
      cell = cell.ends_with(".0") ? cell.substr(0, cell.size() - 2)
             : is_released_       ? cell
                                  : respelled_if_whole(cell);
    }
    const std::string& from = record.cells[from_];
    const std::string to = given_.root_marks.contains(record.cells[to_]) ? "" : record.cells[to_];
    if (from.empty() && to.empty()) refuse(record, from_, "a node");
    if (!header_setting_ && !has_nodes_like_headings_ && is_node_heading(from) && is_node_heading(to)) {
      file_.warnings.push_back(fmt::format("{}:{}: {} and {} look like headings, but are taken for an edge",
                                           list.source, record.line, excerpt(from), excerpt(to)));
    }
    for (const std::string_view name : nodes_in(from.empty() ? to : from)) {
      const Node node = list.names.add(std::string(name));
      if (given_.display_name && !from.empty())
        list.names.set_display_name(node, record.cells[*given_.display_name]);
    }
    // A root is often listed with an empty parent.
    if (from.empty() || to.empty()) {
      ++one_ended_rows_;
      return;
    }
    for (const std::string_view start : nodes_in(from)) {
      for (const std::string_view end : nodes_in(to)) {
        list.add(std::string(start), std::string(end));
        if (weight_) list.weights.push_back(weight_in(record));
      }
    }
  }

  std::vector<std::string_view> nodes_in(std::string_view cell) const {
    return list_separator_.empty() ? std::vector{cell} : split_at(cell, list_separator_);
  }

  double weight_in(const Record& record) const {
    const double weight = reader_.number(record.cells[*weight_]).value_or(NAN);
    if (!(request_.wants_lengths() ? weight >= 0 : weight > 0) || std::isinf(weight))
      refuse(record, *weight_,
             fmt::format("a {0} {1} 0; data.{0}=none leaves the column out", request_.weight_key(),
                         request_.wants_lengths() ? "from" : "above"));
    return weight;
  }

  // False for the rule under the header of a Markdown table. Throws for what Python prints.
  bool holds_nodes(const Record& record) const {
    const std::string& from = record.cells[from_];
    const std::string& to = record.cells[to_];
    const auto opens = [](const std::string& cell) {
      return (cell.starts_with('(') || cell.starts_with('[')) &&
             cell.find_first_of(")]") == std::string::npos;
    };
    if (opens(from)) refuse(record, from_, "a node; remove the brackets around each pair");
    if (to == "{}" || to.starts_with("{'"))
      refuse(record, to_, "a node; in NetworkX, save with write_weighted_edgelist");
    const auto is_rule = [](const std::string& cell) {
      return cell.size() > 2 && cell.find_first_not_of("-:") == std::string::npos;
    };
    return !is_rule(from) || !is_rule(to);
  }

  // Whether a column numbers the sampled rows below the first, as a saved index does.
  bool counts_rows(Index column, std::size_t most_rows = std::dynamic_extent) const {
    const auto rows = std::span(reader_.sample()).subspan(1, most_rows);
    const Index start = rows.size() < 3 ? -1 : parse_integer(rows[0].cells[column]).value_or(-1);
    return start >= 0 && start <= 2 && std::ranges::all_of(rows, [&](const Record& row) {
             return row.cells[column] == std::to_string(start + (&row - rows.data()));
           });
  }

  bool starts_with_index() const {
    if (reader_.width() == 2) return false;
    if (!headings_.empty() && (is_released_ ? headings_[0].empty() : is_index_heading(headings_[0])))
      return true;
    if (is_released_ || !counts_rows(0) || data_.has("from") || data_.has("to")) return false;
    // Numbered nodes have numbered neighbours, so words beside a count are the two ends.
    if (!reader_.looks_numeric(1) && !reader_.looks_numeric(2)) return true;
    const bool are_whole = std::ranges::all_of(sampled_rows(), [](const Record& row) {
      return parse_integer(row.cells[1]) && parse_integer(row.cells[2]);
    });
    const bool third_varies = std::ranges::any_of(
        sampled_rows(), [&](const Record& row) { return row.cells[2] != first().cells[2]; });
    const bool is_chain = first().cells[1] == "1" && counts_rows(1, sampled_rows().size() - 2);
    if (!headings_.empty() || first().cells[0] != "0" || !are_whole || !third_varies || is_chain)
      return false;
    throw InputError(
        "{}: column 1 counts the rows, so it may be an index or the start of each edge; set data.from=2 "
        "data.to=3, or data.from=1 data.to=2",
        file_.list.source);
  }

  // `node2,node1` is an edge if both names come again in other edges.
  bool first_names_recur() const {
    const std::vector<std::string>& cells = first().cells;
    return std::ranges::all_of(std::span(cells).first(2), [&](const std::string& name) {
      return std::ranges::any_of(reader_.sample(), [&](const Record& row) {
        return row.cells != cells && (row.cells[0] == name || row.cells[1] == name);
      });
    });
  }

  FirstRow first_row() {
    const std::vector<std::string>& cells = first().cells;
    FirstRow row;
    const bool has_node_headings = std::ranges::count_if(cells, is_node_heading) >= 2;
    has_nodes_like_headings_ = has_node_headings && !is_released_ && first_names_recur();
    row.has_heading(has_node_headings && !has_nodes_like_headings_);
    row.has_heading(!is_released_ && is_parent_heading(cells[1]) && cells[1].find(' ') == std::string::npos &&
                    !occurs_below(reader_, cells[1], 0) && !occurs_below(reader_, cells[1], 1));
    for (const char* key : {"from", "to", request_.weight_key(), "link"}) {
      row.has_heading(!row.is_header() && data_.has(key) && !parse_integer(data_.text(key)) &&
                      find_column(cells, reader_.path(), data_.text(key)));
    }
    if (reader_.sample().size() == 1) return row;

    const auto is_word = [&](Index column) {
      return !cells[column].empty() && is_word_above_numbers(reader_, column);
    };
    const bool is_wide = reader_.width() > 2;
    row.has_heading(is_wide && cells[0].empty() && reader_.looks_numeric(0));  // above pandas' row numbers
    row.has_heading(is_wide && !is_released_ && is_word(0) && counts_rows(0));
    // A single word among numeric ids may be a node, so a header needs words in both columns.
    if (!is_wide || !is_word(2)) return row.expect(!is_word(0)).expect(!is_word(1));
    // A word in the weight column is a bad weight, not a heading, if the row's nodes look like the others.
    const auto is_node_below = [&](const std::string& name) {
      return !name.empty() && (occurs_below(reader_, name, 0) || occurs_below(reader_, name, 1));
    };
    return row.has_heading(request_.is_weight(cells[2]))
        .expect(reader_.number(cells[0]) && reader_.number(cells[1]))
        .expect(is_node_below(cells[0]))
        .expect(is_node_below(cells[1]));
  }

  // pandas writes the ids of a column as 7.0 once one of its cells, such as a root's parent, is empty, and
  // NumPy as 7.000e+00.
  bool holds_ids_as_floats(Index column) const {
    return std::ranges::all_of(sampled_rows(), [&](const Record& record) {
      const std::string& cell = record.cells[column];
      return cell.empty() || (cell.ends_with(".0") && parse_integer(cell.substr(0, cell.size() - 2))) ||
             (!is_released_ && cell.find("e+") != std::string::npos && respelled_if_whole(cell) != cell);
    });
  }

  std::optional<Index> column(const char* key,
                              const std::function<bool(std::string_view)>& is_heading) const {
    if (data_.has(key))
      return resolve_column(headings_, reader_.width(), reader_.path(), data_.text(key), data_.where(key));
    const auto found = std::ranges::find_if(headings_, is_heading);
    return found == headings_.end() ? std::nullopt : std::optional(found - headings_.begin());
  }

  void choose_columns() {
    const std::optional<Index> from = given_.from ? given_.from : column("from", is_start_heading);
    const std::optional<Index> to = given_.to ? given_.to : column("to", is_end_heading);
    knows_ends_ = from && to;
    const Index first_column = !knows_ends_ && starts_with_index() ? 1 : 0;
    const auto first_but = [&](std::optional<Index> taken) {
      return taken == first_column ? first_column + 1 : first_column;
    };
    from_ = from.value_or(first_but(to));
    to_ = to.value_or(first_but(from_));
    if (from_ == to_)
      throw InputError("{}: received column {} for both ends of the edges, expected two columns",
                       data_.where("to"), to_ + 1);
    if (request_.leaves_out_weights()) return;
    const std::optional<Index> named = request_.weight_among(headings_);
    weight_ = column(request_.weight_key(), [&](std::string_view heading) {
      return given_.has_row_for_each_node && !request_.wants_lengths()
                 ? lowercase(heading) == "weight"
                 : named && heading == headings_[*named];
    });
    if (!weight_ && (headings_.empty() || request_.wants_lengths()) && reader_.width() == first_column + 3 &&
        from_ + to_ == 2 * first_column + 1 && reader_.looks_numeric(first_column + 2))
      weight_ = first_column + 2;
  }

  std::optional<bool> mark_in(const std::string& cell) const {
    if (reader_.number(cell) == 1 || is_one_of(cell, {"true", "yes"})) return true;
    if (reader_.number(cell) == 0 || reader_.number(cell) == -1 || is_one_of(cell, {"false", "no"}))
      return false;
    return std::nullopt;
  }

  bool marks_link(const Record& record) const {
    if (const std::optional<bool> mark = mark_in(record.cells[*link_])) return *mark;
    refuse(record, *link_, "1 for a link or 0 for none");
  }

  void choose_link_column() {
    if (data_.has("link") && lowercase(data_.text("link")) == "none") return;
    link_ = column("link", [](std::string_view heading) {
      return is_one_of(heading, {"label", "link", "linked", "is_link", "edge", "is_edge", "y"});
    });
    if (!link_ || data_.has("link")) return;
    guesses_link_ = link_ != from_ && link_ != to_ && link_ != weight_ &&
                    std::ranges::all_of(sampled_rows(), [&](const Record& row) {
                      return mark_in(row.cells[*link_]).has_value();
                    });
    if (!guesses_link_) link_.reset();
  }

  // Two names that occur only in the first row may be unknown headings or an isolated edge: ambiguous.
  void require_first_row_to_be_an_edge() const {
    const EdgeList& list = file_.list;
    const auto is_known = [&](Index column) {
      return request_.known.find_by_either_name(first().cells[column]) != no_node;
    };
    const Edge ends{list.names.find(first().cells[from_]), list.names.find(first().cells[to_])};
    const auto touches = [&](Edge edge) {
      return edge.from == ends.from || edge.from == ends.to || edge.to == ends.from || edge.to == ends.to;
    };
    if (list.edges.size() <= 1 || is_known(from_) || is_known(to_) || first().cells[from_].empty() ||
        first().cells[to_].empty() || std::ranges::count_if(list.edges, touches) > 1)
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

  void describe() {
    file_.description = fmt::format(
        " from {} to {}{}{}; {}, {}", title(from_), title(to_),
        weight_ ? (request_.wants_lengths() ? ", with lengths from " : ", weighted by ") + title(*weight_)
                : "",
        given_.display_name ? ", with display names from " + title(*given_.display_name) : "",
        reader_.description(), headings_.empty() ? "no header" : "with a header");
    std::ranges::move(reader_.warnings(), std::back_inserter(file_.warnings));
    std::vector<std::string> unused;
    for (Index j = 0; j < reader_.width(); ++j) {
      if (j != from_ && j != to_ && j != weight_ && j != link_ && j != given_.display_name &&
          j != given_.relation)
        unused.push_back(title(j));
    }
    if (!knows_ends_ && 2 * std::ssize(unused) > reader_.width()) {
      file_.warnings.push_back(
          fmt::format("{} has {} columns, and most are not used: {}; data.from and data.to name the ends of "
                      "the edges, and data.format another layout",
                      file_.list.source, reader_.width(), listed(unused, 6)));
    } else if (!unused.empty()) {
      file_.notes.push_back("not used: " + listed(unused, 6));
    }
    if (one_ended_rows_ > 0)
      file_.notes.push_back(fmt::format("{} with an empty end: taken for a node, and not for an edge",
                                        counted(one_ended_rows_, "row")));
  }

  void warn_of_other_readings() {
    const EdgeList& list = file_.list;
    const std::vector<std::string>& cells = first().cells;
    if (headings_.empty() && !header_setting_ && list.edges.size() > 10 &&
        parse_integer(cells[to_]) == std::ssize(list.edges) - 1 &&
        std::abs(parse_integer(cells[from_]).value_or(0) + 1 - list.names.size()) <= 1) {
      file_.warnings.push_back(
          fmt::format("{}:{}: {} and {} may count the nodes and the edges, but are taken for an edge; "
                      "data.header=true skips them",
                      list.source, first().line, cells[from_], cells[to_]));
    }
    if (cells.size() > 2 && cells[2].starts_with("{'weight'") && !request_.leaves_out_weights())
      file_.warnings.push_back(fmt::format(
          "{}: the weights in NetworkX's dictionaries are not used; save with write_weighted_edgelist",
          list.source));
    for (const std::string& name : list.names.all()) {
      const std::size_t mark = name.find_first_of("|;");
      if (data_.has("list_separator") || mark == std::string::npos ||
          std::ranges::none_of(split_at(name, "|;"), [&](std::string_view part) {
            return list.names.find(std::string(part)) != no_node;
          }))
        continue;
      file_.warnings.push_back(
          fmt::format("{}: {} is taken for one node; if it is a list, set data.list_separator='{}'",
                      list.source, excerpt(name), name[mark]));
      break;
    }
  }

  void warn_of_other_lengths() {
    const auto warn = [&](std::string_view doubt, Index column) {
      file_.warnings.push_back(fmt::format("{}: {} {}", file_.list.source, title(column), doubt));
    };
    if (weight_ && !headings_.empty() &&
        std::ranges::any_of(split_at(headings_[*weight_], "_ -."), [](std::string_view word) {
          return is_one_of(
              word, {"similarity", "sim", "correlation", "corr", "affinity", "score", "count", "strength"});
        }))
      warn("is taken for a length, so a larger one is further; turn similarities into lengths first",
           *weight_);
    for (Index j = starts_with_index() ? 1 : 0; j < reader_.width() && !weight_; ++j) {
      if (j != from_ && j != to_ && j != link_ && reader_.looks_numeric(j))
        return warn(
            "is not used, so every edge has length 1; data.length names the column of lengths, or is none",
            j);
    }
  }

  const GraphRequest& request_;
  const Options& data_;
  const EdgeColumns& given_;
  bool is_released_;
  std::optional<bool> header_setting_;
  std::string list_separator_;
  RecordReader reader_;
  GraphFile file_;
  std::vector<std::string> headings_;
  Index from_ = 0;
  Index to_ = 1;
  std::optional<Index> weight_;
  /// The column that says whether a row is a link, and whether only its heading suggests that.
  std::optional<Index> link_;
  bool guesses_link_ = false;
  /// Whether headings or settings, and not their position, gave the two ends.
  bool knows_ends_ = false;
  bool has_nodes_like_headings_ = false;
  std::vector<Index> float_columns_;
  Index one_ended_rows_ = 0;
};

}  // namespace

GraphFile read_edge_rows(const Path& path, std::string text, const GraphRequest& request,
                         const EdgeColumns& columns) {
  return EdgeRowReader(path, std::move(text), request, columns).read();
}

std::pair<Index, Index> ends_of_edge_rows(const Path& path, std::string text, const GraphRequest& request) {
  const EdgeColumns none;
  return EdgeRowReader(path, std::move(text), request, none).ends();
}

}  // namespace horo
