// Himsolt, "GML: A portable Graph File Format" (1997).
#include <pugixml.hpp>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/document.hpp>
#include <horo/framework/formats/networks/readers.hpp>

namespace horo {
namespace {

// GML writes &, " and characters beyond ASCII as XML does.
std::string without_entities(std::string_view text) {
  if (text.find('&') == std::string_view::npos) return std::string(text);
  std::string element = "<a>";
  for (const char byte : text) element += byte == '<' ? "&lt;" : std::string(1, byte);
  pugi::xml_document parsed;
  parsed.load_string((element + "</a>").c_str());
  return parsed.first_child().text().get();
}

class GmlParser {
 public:
  explicit GmlParser(InputStream& in) : path_(in.path()), text_(in.text()) {}

  Document parse() {
    DocumentBuilder builder(path_);
    for (std::string_view key; !(key = next_token()).empty() || builder.depth() > 0;) {
      if (key == "]" && builder.depth() > 0) {
        builder.close();
        continue;
      }
      if (key.empty() || std::string_view("[]\"").find(key[0]) != std::string_view::npos ||
          parse_number(key.substr(0, 1)))
        refuse(key, builder.depth() > 0 ? "a key or ']'" : "a key");
      builder.set_key(std::string(key));
      const std::string_view value = next_token();
      if (value.empty() || value == "]") refuse(value, "a value for " + excerpt(key));
      if (value == "[") {
        builder.add(Document::Kind::object);
      } else if (value.starts_with('"')) {
        builder.add(Document::Kind::text, without_entities(value.substr(1, value.size() - 2)));
      } else {
        builder.add(Document::Kind::number, std::string(value));
      }
    }
    return builder.finish();
  }

 private:
  [[noreturn]] void refuse(std::string_view token, const std::string& expected) const {
    throw InputError("{}:{}: received {}, expected {}", path_.string(),
                     1 + std::ranges::count(std::string_view(text_).substr(0, at_), '\n'),
                     token.empty() ? "the end of the file" : excerpt(token), expected);
  }

  // Empty at the end.
  std::string_view next_token() {
    const auto up_to = [&](std::size_t position) { return std::min(position, text_.size()); };
    while (text_[at_ = up_to(text_.find_first_not_of(" \t\r\n", at_))] == '#')
      at_ = up_to(text_.find_first_of("\r\n", at_));
    const std::size_t start = at_;
    if (text_[start] == '"') {
      if (text_.find('"', start + 1) == std::string::npos)
        refuse("", "the quote that opens here to be closed");
      at_ = text_.find('"', start + 1) + 1;
    } else {
      at_ = up_to(std::max(start + 1, text_.find_first_of(" \t\r\n[]\"", start)));
    }
    return std::string_view(text_).substr(start, at_ - start);
  }

  Path path_;
  std::string text_;
  std::size_t at_ = 0;
};

}  // namespace

GraphFile read_gml(InputStream& in, const GraphRequest& request) {
  const Document top = GmlParser(in).parse();
  if (const Index graphs = std::ranges::count(top.items, "graph", &Document::key); graphs != 1)
    throw InputError("{}: received {}, expected one", in.path().string(), counted(graphs, "graph"));
  const Document& graph = *top.find({"graph"});
  std::vector<const Document*> nodes;
  std::vector<const Document*> edges;
  for (const Document& member : graph.items) {
    if (member.key == "node") nodes.push_back(&member);
    if (member.key == "edge") edges.push_back(&member);
  }
  GraphFile file{{in.path().string(), {}, {}, {}}, "; GML", graph.text_of({"directed"}) != "1"};
  add_nodes_and_edges(file, nodes, edges, request);
  // GML's ids only number the nodes, so the labels name them if they can.
  if (NodeNames labels(file.list.names.display_names()); labels.size() == file.list.names.size())
    file.list.names = std::move(labels);
  return file;
}

}  // namespace horo
