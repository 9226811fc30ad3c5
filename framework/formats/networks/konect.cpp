// The out.* files of Kunegis, "Handbook of Network Analysis: KONECT".
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/networks/readers.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {

bool is_konect(std::string_view start) {
  const std::vector<std::string_view> words = split_at(start.substr(0, start.find_first_of("\r\n")), " \t%");
  return start.starts_with('%') && words.size() >= 2 && is_one_of(words[0], {"sym", "asym", "bip"});
}

GraphFile read_konect(InputStream& in, const GraphRequest& request) {
  const std::string banner(in.next_line().value_or(""));
  if (!is_konect(banner))
    throw InputError("{}: received {}, expected KONECT's line, such as '% sym unweighted'", in.where(),
                     excerpt(banner));
  const std::vector<std::string_view> kinds = split_at(banner, " \t%");
  GraphFile file{{in.path().string(), {}, {}, {}},
                 fmt::format("; KONECT, {} {}", kinds[0], kinds[1]),
                 kinds[0] == "sym"};
  // Both sides of a bipartite network count from 1.
  const bool has_sides = kinds[0] == "bip";
  if (has_sides) file.notes.emplace_back("the two sides' nodes are named left:1 and right:1");
  while (const auto line = in.next_line()) {
    const std::vector<std::string_view> cells = split_at(*line);
    if (cells.empty() || cells[0].starts_with('%')) continue;
    if (cells.size() < 2 || cells.size() > 4 || !parse_integer(cells[0]) || !parse_integer(cells[1]))
      throw InputError("{}: received {}, expected two node numbers, and perhaps a weight and a time",
                       in.where(), excerpt(*line));
    const Node from = file.list.names.add(fmt::format("{}{}", has_sides ? "left:" : "", cells[0]));
    const Node to = file.list.names.add(fmt::format("{}{}", has_sides ? "right:" : "", cells[1]));
    if (cells.size() == 4) ++file.left_out["times"];
    file.add_weighted({from, to}, cells.size() > 2 ? parse_number(cells[2]).value_or(NAN) : 1, request,
                      [&] { return in.where(); });
  }
  return file;
}

}  // namespace horo
