#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/document.hpp>

namespace horo {
namespace {

// The events of nlohmann's parser.
struct JsonEvents {
  using Kind = Document::Kind;

  bool add(Kind kind, std::string text = "") {
    builder.add(kind, std::move(text));
    return true;
  }
  bool close() {
    builder.close();
    return true;
  }

  bool null() { return add(Kind::null); }
  bool boolean(bool value) { return add(Kind::number, value ? "1" : "0"); }
  bool number_integer(std::int64_t value) { return add(Kind::number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::number, std::to_string(value)); }
  bool number_float(double value, const std::string& /*text*/) {
    return add(Kind::number, fmt::to_string(value));
  }
  bool string(std::string& text) { return add(Kind::text, std::move(text)); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return add(Kind::null); }
  bool start_object(std::size_t /*size*/) { return add(Kind::object); }
  bool start_array(std::size_t /*size*/) { return add(Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& text) {
    builder.set_key(std::move(text));
    return true;
  }
  [[noreturn]] bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                                const std::exception& error) const {
    const std::string_view message = error.what();
    throw InputError("{}: received a {:.200}, expected JSON", path.string(),
                     message.substr(message.find(']') + 2));
  }

  const Path& path;
  DocumentBuilder builder{path};
};

void add_nodes(GraphFile& file, const std::vector<const Document*>& nodes) {
  for (const Document* node : nodes) {
    const std::string id = node->is_scalar() ? node->text : node->text_of({"id", "name"});
    if (id.empty() || file.list.names.find(id) != no_node) {
      throw InputError("{}: node {}: received {}, expected an id of its own", file.list.source,
                       file.list.names.size() + 1, id.empty() ? "none" : excerpt(id) + " again");
    }
    file.list.names.set_display_name(file.list.names.add(id), node->text_of({"label", "name"}));
  }
}

}  // namespace

const Document* Document::find(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view wanted : keys) {
    if (const auto found = std::ranges::find(items, wanted, &Document::key); found != items.end())
      return &*found;
  }
  return nullptr;
}

std::string Document::text_of(std::initializer_list<std::string_view> keys) const {
  const Document* member = find(keys);
  return member == nullptr ? "" : member->text;
}

void DocumentBuilder::add(Document::Kind kind, std::string text) {
  Document& added =
      open_.back()->items.emplace_back(Document{kind, std::exchange(key_, ""), std::move(text)});
  if (kind == Document::Kind::list || kind == Document::Kind::object) open_.push_back(&added);
  if (depth() > most_levels)
    throw InputError("{}: received more than {} levels of nesting, which is the limit", path_.string(),
                     fmt::group_digits(most_levels));
}

Document parse_json(InputStream& in) {
  JsonEvents events{in.path()};
  nlohmann::json::sax_parse(in.text(), &events);
  return std::move(events.builder.finish().items.front());
}

std::string key_of_weights(const std::vector<const Document*>& edges, GraphFile& file,
                           const GraphRequest& request) {
  NodeNames keys;
  for (const Document* edge : edges) {
    for (const Document& member : edge->items) keys.add(member.key);
  }
  const std::optional<Index> chosen = request.weight_attribute(keys.all(), file.list.source);
  std::string key = chosen                                                           ? keys[*chosen]
                    : keys.find("value") != no_node && !request.leaves_out_weights() ? "value"
                                                                                     : "";
  if (!key.empty()) file.notes.push_back("weighted by " + excerpt(key));
  return key;
}

double weight_of(const Document& edge, const std::string& key, const GraphRequest& request) {
  if (key.empty()) return 1;
  const Document* weight = edge.find({key});
  return weight == nullptr ? request.missing_weight() : parse_number(weight->text).value_or(NAN);
}

void add_nodes_and_edges(GraphFile& file, const std::vector<const Document*>& nodes,
                         const std::vector<const Document*>& edges, const GraphRequest& request) {
  add_nodes(file, nodes);
  const NodeNames& names = file.list.names;
  const std::string key = key_of_weights(edges, file, request);
  // d3 refers to nodes without ids by their position.
  const bool by_position = !nodes.empty() && nodes.front()->find({"id"}) == nullptr;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto where = [&] { return fmt::format("{}: edge {}", file.list.source, i + 1); };
    const auto node_at = [&](std::string_view end, std::string_view alias) {
      const Document* id = edges[i]->find({end, alias});
      const std::string text = id == nullptr ? "" : id->text;
      const Index position = by_position && !text.empty() && id->kind == Document::Kind::number
                                 ? parse_integer(text).value_or(-1)
                                 : -1;
      const Node node =
          position >= 0 && position < names.size() ? static_cast<Node>(position) : names.find(text);
      if (node == no_node)
        throw InputError("{}: received the {} {}, expected the id of a node", where(), end, excerpt(text));
      return node;
    };
    file.add_weighted({node_at("source", "from"), node_at("target", "to")},
                      weight_of(*edges[i], key, request), request, where);
  }
}

}  // namespace horo
