#include <horo/framework/graph/node_names.hpp>

namespace horo {

void NodeNames::set_display_name(Node node, const std::string& text) {
  if (text.empty() || text == names_[node]) return;
  display_names_.resize(names_.size());
  display_names_[node] = text;
  if (Node& holder = by_display_name_.try_emplace(text, node).first->second; holder != node) holder = no_node;
}

std::vector<std::string> NodeNames::display_names() const {
  std::vector<std::string> texts = display_names_;
  if (!texts.empty()) texts.resize(names_.size());
  for (std::size_t node = 0; node < texts.size(); ++node) {
    if (texts[node].empty()) texts[node] = names_[node];
  }
  return texts;
}

Node NodeNames::find_by_either_name(const std::string& name) const {
  if (const Node node = find(name); node != no_node) return node;
  const auto entry = by_display_name_.find(name);
  return entry == by_display_name_.end() ? no_node : entry->second;
}

void NodeNames::set_display_names(const std::vector<std::string>& texts) {
  for (Node node = 0; node < std::min(size(), std::ssize(texts)); ++node) set_display_name(node, texts[node]);
}

}  // namespace horo
