#include <utility>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/cell_table.hpp>
#include <horo/framework/formats/hierarchies/path_tree.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {

// The longest run of columns of words, in either direction, in which each nearly determines the one before.
std::vector<Index> find_level_columns(const CellTable& table) {
  // Some names, such as Other, come under several parents.
  constexpr double least_determining = 0.7;
  const auto continues = [&](Index above, Index below) {
    // Nothing lies under a level that has a row for each of its nodes, although anything would determine it.
    return std::ssize(table.distinct(above)) < table.rows() &&
           table.fraction_determining(below, above) >= least_determining;
  };
  std::vector<Index> longest;
  for (const bool is_forward : {true, false}) {
    std::vector<Index> run;
    for (Index i = 0; i < table.width(); ++i) {
      const Index column = is_forward ? i : table.width() - 1 - i;
      if (table.distinct(column).empty()) continue;
      if (table.is_numeric(column) || (!run.empty() && !continues(run.back(), column))) run.clear();
      if (!table.is_numeric(column)) run.push_back(column);
      if (run.size() > longest.size()) longest = run;
    }
  }
  return longest;
}

namespace {

void add_lineages(const CellTable& table, const std::vector<Index>& levels, PathTree& tree, GraphFile& file) {
  Index gaps = 0;
  std::string skipped_word;
  for (Index row = 0; row < table.rows(); ++row) {
    Node node = no_node;
    Index blanks = 0;
    std::string word_for_none;
    for (const Index column : levels) {
      const Node cell = table.cells(column)[row];
      if (table.is_blank(cell)) {
        if (!table.text(cell).empty()) word_for_none = table.text(cell);
        ++blanks;
        continue;
      }
      // Spreadsheets often leave a parent blank where it is that of the row above.
      if (node == no_node && blanks > 0) {
        throw InputError(
            "{}: row {}: {}: received no value above {}, expected each row to give its whole lineage{}",
            table.path().string(), row + 1, table.title(levels.front()), excerpt(table.text(cell)),
            word_for_none.empty() ? "" : fmt::format("; {} means no value", excerpt(word_for_none)));
      }
      gaps += std::exchange(blanks, 0);
      if (!word_for_none.empty()) skipped_word = word_for_none;
      node = tree.child(node, table.text(cell));
    }
  }
  if (!skipped_word.empty())
    file.warnings.push_back(
        fmt::format("{} within a lineage is taken for no value; if it is a name, spell it otherwise",
                    excerpt(skipped_word)));
  if (gaps > 0)
    file.notes.push_back(fmt::format("{} within a lineage, where the next level hangs from the one above",
                                     counted(gaps, "empty cell")));
}

}  // namespace

GraphFile read_levels(const Path& path, std::string text, const GraphRequest& request) {
  const CellTable table(path, std::move(text), request);
  std::vector<Index> levels;
  for (const std::string& name : request.list("levels"))
    levels.push_back(
        resolve_column(table.headings(), table.width(), path, name, request.data.where("levels")));
  if (levels.empty()) levels = find_level_columns(table);
  if (levels.size() < 2)
    throw InputError(
        "{}: received no columns that refine one another, expected one for each level; data.levels names "
        "them",
        path.string());

  std::vector<std::string> used(levels.size());
  std::ranges::transform(levels, used.begin(), [&](Index column) { return table.title(column); });
  GraphFile file{{}, fmt::format(" between the levels {}; {}", listed(used, 10), table.description())};
  file.warnings = table.warnings();
  std::vector<std::string> unused;
  for (Index column = 0; column < table.width(); ++column) {
    if (std::ranges::count(levels, column) == 0) unused.push_back(table.title(column));
  }
  if (!unused.empty())
    (unused.size() > levels.size() && request.list("levels").empty() ? file.warnings : file.notes)
        .push_back(fmt::format("not used: {}; data.levels names the levels", listed(unused, 6)));
  for (std::size_t i = 1; i < levels.size() && request.list("levels").empty(); ++i) {
    if (table.distinct(levels[i]).size() > 2 && table.fraction_determining(levels[i - 1], levels[i]) == 1)
      file.warnings.push_back(fmt::format(
          "{} and {} match one to one, but are taken for two levels; data.levels names the levels",
          used[i - 1], used[i]));
  }
  PathTree tree(path.string());
  add_lineages(table, levels, tree, file);
  file.list = tree.edges(request.known);
  return file;
}

}  // namespace horo
