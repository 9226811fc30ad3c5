#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/graph_file.hpp>
#include <horo/framework/formats/xml.hpp>

namespace horo {

XmlFile::XmlFile(InputStream& in) : path_(in.path()), text_(in.text()) {
  const pugi::xml_parse_result parsed = document_.load_buffer(
      text_.data(), text_.size(), pugi::parse_default | pugi::parse_doctype | pugi::parse_trim_pcdata,
      pugi::encoding_utf8);
  if (!parsed)
    throw InputError("{}: received damaged XML ({}), expected a whole file", where(parsed.offset),
                     parsed.description());
  struct DepthCheck : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& /*node*/) override { return depth() < most_levels; }
  } check;
  if (!document_.traverse(check))
    throw InputError("{}: received more than {} levels of nesting, which is the limit", path_.string(),
                     fmt::group_digits(most_levels));
}

pugi::xml_node XmlFile::root(std::string_view name) const {
  const pugi::xml_node element = document_.document_element();
  if (local_name(element.name()) != name)
    throw InputError("{}: received the element {}, expected '{}'", where(element), excerpt(element.name()),
                     name);
  return element;
}

std::string XmlFile::where(std::ptrdiff_t offset) const {
  return fmt::format("{}:{}", path_.string(),
                     1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n'));
}

std::string_view local_name(const char* name) {
  const std::string_view whole = name;
  return whole.substr(whole.find(':') + 1);
}

std::string xml_root_name(std::string_view start) {
  if (!start.starts_with('<')) return "";
  // The parser keeps what it has read before the text breaks off.
  pugi::xml_document partial;
  partial.load_buffer(start.data(), start.size(), pugi::parse_minimal, pugi::encoding_utf8);
  return std::string(local_name(partial.document_element().name()));
}

}  // namespace horo
