#pragma once

#include <string>
#include <vector>

#include <horo/framework/formats/graph_file.hpp>

namespace horo {

/// A value of a JSON or GML file. Unlike in a map, the members of an object keep their order and may repeat.
struct Document {
  enum class Kind : std::uint8_t { null, text, number, list, object };

  Kind kind = Kind::null;
  /// The key that it has in an object.
  std::string key = {};
  std::string text = {};
  std::vector<Document> items = {};

  bool is_scalar() const { return kind == Kind::text || kind == Kind::number; }
  /// The first member with one of these keys, tried in order; null if there is none.
  const Document* find(std::initializer_list<std::string_view> keys) const;
  /// The text of such a member; empty if there is none, or if it is no scalar.
  std::string text_of(std::initializer_list<std::string_view> keys) const;
};

/// Builds a document without recursion, and refuses one that is nested more than `most_levels` deep.
class DocumentBuilder {
 public:
  explicit DocumentBuilder(const Path& path) : path_(path) {}

  /// The key of the next value.
  void set_key(std::string key) { key_ = std::move(key); }
  /// A list or an object stays open, and takes the next values, until `close`.
  void add(Document::Kind kind, std::string text = "");
  void close() { open_.pop_back(); }
  Index depth() const { return std::ssize(open_) - 1; }
  /// An object of the values at the top.
  Document finish() { return std::move(top_); }

 private:
  const Path& path_;
  std::string key_;
  Document top_{Document::Kind::object};
  std::vector<Document*> open_{&top_};
};

Document parse_json(InputStream& in);

/// The attribute of these edge objects that holds their weights; empty if there is none.
std::string key_of_weights(const std::vector<const Document*>& edges, GraphFile& file,
                           const GraphRequest& request);
/// An edge object's weight under that key.
double weight_of(const Document& edge, const std::string& key, const GraphRequest& request);

/// The graph of lists of node and edge objects, as GML and NetworkX's node-link JSON give them.
void add_nodes_and_edges(GraphFile& file, const std::vector<const Document*>& nodes,
                         const std::vector<const Document*>& edges, const GraphRequest& request);

}  // namespace horo
