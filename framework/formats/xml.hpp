#pragma once

#include <pugixml.hpp>

#include <horo/framework/io/input_stream.hpp>

namespace horo {

/// A parsed XML file whose elements are nested at most `most_levels` deep.
class XmlFile {
 public:
  explicit XmlFile(InputStream& in);

  const pugi::xml_document& document() const { return document_; }
  /// Throws unless the root element has this name.
  pugi::xml_node root(std::string_view name) const;
  /// "file:line".
  std::string where(const pugi::xml_node& node) const { return where(node.offset_debug()); }

 private:
  std::string where(std::ptrdiff_t offset) const;

  Path path_;
  std::string text_;
  pugi::xml_document document_;
};

/// A name without its namespace prefix.
std::string_view local_name(const char* name);
/// The local name of the first element in the start of a file; empty if it is not XML.
std::string xml_root_name(std::string_view start);

}  // namespace horo
