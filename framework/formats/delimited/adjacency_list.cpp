#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/lines.hpp>

namespace horo {

std::vector<std::vector<std::string_view>> split_adjacency_lines(const std::vector<Line>& lines,
                                                                 const TextFormat& format) {
  const auto any_line_has = [&](std::string_view marks) {
    return std::ranges::any_of(
        lines, [&](const Line& line) { return line.text.find_first_of(marks) != std::string_view::npos; });
  };
  // Names may hold spaces if anything else separates them. A tab may set off only the first.
  const std::string separators = format.separator      ? std::string{*format.separator, '\t'}
                                 : any_line_has(",;|") ? ",;|\t"
                                                       : "\t ";
  std::vector<std::vector<std::string_view>> rows;
  for (const Line& line : lines) {
    const std::size_t colon = line.text.ends_with(':') ? std::min(line.text.find(": "), line.text.size() - 1)
                                                       : line.text.find(": ");
    const bool has_colon = colon != std::string_view::npos && colon > 0;
    std::vector<std::string_view>& names =
        rows.emplace_back(split_at(line.text.substr(has_colon ? colon + 1 : 0), separators));
    if (has_colon) names.insert(names.begin(), trim(line.text.substr(0, colon)));
    for (std::string_view& name : names) name = unquoted(name);
    if (names.empty()) rows.pop_back();
  }
  return rows;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature of every layout's reader
GraphFile read_adjacency_list(const Path& path, std::string text, const GraphRequest& request) {
  GraphFile file{{path.string(), {}, {}, {}},
                 " from the first name of each line to the others; an adjacency list"};
  const auto rows = split_adjacency_lines(data_lines(text, request.format), request.format);
  for (const auto& names : std::span(rows).subspan(request.format.header == true && !rows.empty() ? 1 : 0)) {
    const Node node = file.list.names.add(std::string(names.front()));
    for (const std::string_view name : std::span(names).subspan(1))
      file.list.edges.push_back({node, file.list.names.add(std::string(name))});
  }
  return file;
}

}  // namespace horo
