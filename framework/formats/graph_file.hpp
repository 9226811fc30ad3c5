#pragma once

#include <cmath>
#include <map>

#include <horo/framework/core/log.hpp>
#include <horo/framework/formats/file_format.hpp>
#include <horo/framework/graph/edge_list.hpp>
#include <horo/framework/io/input_stream.hpp>

namespace horo {

/// The most levels that a path, or the elements of an XML, JSON or GML file, may have.
inline constexpr Index most_levels = 1000;

/// Whether a root's parent is often written so: empty, NULL, 0, -1 and the like.
bool marks_no_parent(std::string_view cell);

/// What a reader of graphs is told.
struct GraphRequest {
  const Options& data;
  FileFormat format;
  /// The nodes of the run that the file is read for; none in training.
  const NodeNames& known;

  /// Whether the data source wants a hierarchy.
  bool wants_hierarchy() const { return data.config().find("closure") != nullptr; }
  /// Whether the number beside an edge is its length. It is read as a weight is, and data.length names its
  /// column.
  bool wants_lengths() const { return data.config().find("length") != nullptr; }
  const char* weight_key() const { return wants_lengths() ? "length" : "weight"; }
  /// Whether that setting is none.
  bool leaves_out_weights() const;
  /// Whether an attribute of this name holds the weights.
  bool is_weight(std::string_view name) const;
  /// Which of these columns or attributes does. A length goes before a weight, if lengths are wanted.
  std::optional<Index> weight_among(std::span<const std::string> names) const;
  /// The same for attributes, but throws if the setting names none of them.
  std::optional<Index> weight_attribute(std::span<const std::string> names, const std::string& source) const;
  /// What an edge gets that lacks the attribute, when others have it.
  double missing_weight() const { return wants_lengths() ? NAN : 1; }
  /// A list among the settings; empty if the source has no such option.
  std::vector<std::string> list(std::string_view key) const {
    return data.has(key) ? data.texts(key) : std::vector<std::string>();
  }
};

/// What it gives. A hierarchy's edges go from child to parent.
struct GraphFile {
  EdgeList list;
  /// What follows the number of edges in the run's note: "; Newick".
  std::string description;
  /// Whether the file says that its edges have no direction, and lists each once.
  bool is_undirected = false;
  /// How many of each kind of thing were not used, by a plural such as "obsolete terms".
  std::map<std::string, Index> left_out = {};
  std::vector<std::string> notes = {};
  std::vector<std::string> warnings = {};

  /// An edge of weight 0 is left out, but not one of length 0. A negative one throws, naming `where()`.
  void add_weighted(Edge edge, double weight, const GraphRequest& request,
                    const std::function<std::string()>& where);
};

using GraphReader = GraphFile (*)(InputStream&, const GraphRequest&);

/// Chooses edges by their relation, as data.relation says.
class RelationFilter {
 public:
  /// Without the setting it keeps `usual`, or all if that is empty.
  RelationFilter(const GraphRequest& request, std::vector<std::string> usual);

  /// Counts the edge, and says whether to keep it.
  bool keeps(const std::string& relation);
  /// Tells the file what was kept and left out. Throws if the setting names a relation that never came.
  void report(GraphFile& file) const;

 private:
  bool is_wanted(const std::string& relation) const;

  const GraphRequest& request_;
  std::vector<std::string> wanted_;
  std::map<std::string, Index> counts_;
};

}  // namespace horo
