#include <sstream>

#include <horo/framework/core/error.hpp>
#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/frame.hpp>
#include <horo/framework/data/graphs/text_input.hpp>
#include <horo/framework/graph/edge_list.hpp>

namespace horo {
namespace {

Frame frame_of_ends(const EdgeList& list) {
  std::vector<std::string> from;
  std::vector<std::string> to;
  for (const Edge& edge : list.edges) {
    from.push_back(list.names[edge.from]);
    to.push_back(list.names[edge.to]);
  }
  Frame frame;
  frame.add_texts("from", std::move(from)).add_texts("to", std::move(to));
  return frame;
}

}  // namespace

TextInput TextInput::of_setting(const Options& data, std::string_view key, const TextFormat& format) {
  if (data.text(key) != memory_path) return of_file(data.path(key), format);
  require_data_file(data, key);
  std::ostringstream text;
  if (const auto* frame = data.in_memory<Frame>(key)) {
    // The rows of an edge list need no names, and a column of them would be taken for nodes.
    write_frame(text, key == "path" ? Frame{frame->columns} : *frame);
  } else if (const auto* list = data.in_memory<EdgeList>(key)) {
    write_frame(text, frame_of_ends(*list));
  } else {
    throw InputError("{}: received an array or a list, expected a GraphInput or a Frame for this model",
                     data.where(key));
  }
  return {memory_path, std::move(text).str(), {'\t', true, false, false}};
}

}  // namespace horo
