// RDF 1.1 XML syntax, as far as SKOS and OWL state a hierarchy in it. Properties are known by their local
// names.
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/hierarchies/ontology.hpp>
#include <horo/framework/formats/hierarchies/readers.hpp>
#include <horo/framework/formats/xml.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

std::string_view attribute_of(const pugi::xml_node& element, std::string_view name) {
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    if (local_name(attribute.name()) == name) return attribute.value();
  }
  return "";
}

std::string last_part_of_iri(const std::string& iri) {
  return iri.substr(iri.find_last_of("#/", iri.size() - 2) + 1);
}

class RdfReader {
 public:
  explicit RdfReader(InputStream& in) : xml_(in), file_{{in.path().string(), {}, {}, {}}, "; RDF/XML"} {
    for (const pugi::xml_node& node : xml_.document()) {
      if (node.type() == pugi::node_doctype) read_entities(node);
    }
    base_ = expanded(attribute_of(xml_.root("RDF"), "base"));
    base_ = base_.substr(0, base_.find('#'));
  }

  GraphFile read(const GraphRequest& request) {
    for (const pugi::xml_node& element : xml_.root("RDF")) read_node(element);
    for (const auto& [id, anonymous] : anonymous_parents_) {
      const std::string& property = restriction_properties_[anonymous];
      const std::string& target = restriction_targets_[anonymous];
      if (!property.empty() && !target.empty() && !property.starts_with("_:") && !target.starts_with("_:")) {
        ontology_.relate(id, last_part_of_iri(property), target);
      } else {
        ++file_.left_out["parents that are class expressions"];
      }
    }
    ontology_.add_to(file_, short_names(), request);
    return std::move(file_);
  }

 private:
  // Protégé abbreviates namespaces as entities, which pugixml leaves alone. An entity within one is not
  // expanded.
  void read_entities(const pugi::xml_node& doctype) {
    constexpr std::size_t longest_entity = 1000;
    for (const std::string_view declaration : split_at(doctype.value(), "<>")) {
      const std::vector<std::string_view> words = split_at(declaration, " \t\r\n\"'");
      if (words.size() != 3 || words[0] != "!ENTITY") continue;
      if (words[2].size() > longest_entity)
        throw InputError("{}: received an entity of more than {} bytes, which is the limit",
                         xml_.where(doctype), longest_entity);
      entities_[fmt::format("&{};", words[1])] = words[2];
    }
  }

  std::string expanded(std::string_view iri) const {
    const std::size_t end = iri.find(';') + 1;
    const auto entity = entities_.find(std::string(iri.substr(0, end)));
    return entity == entities_.end() ? std::string(iri) : entity->second + std::string(iri.substr(end));
  }

  std::string absolute(std::string_view given) const {
    std::string iri = expanded(given);
    if (iri.find(':') != std::string::npos) return iri;
    return (iri.starts_with('#') ? base_ : base_.substr(0, base_.rfind('/') + 1)) + iri;
  }

  // A blank node's id starts with "_:", as in Turtle.
  std::string id_in(const pugi::xml_node& element, std::string_view attribute) {
    if (const auto iri = attribute_of(element, attribute); !iri.empty()) return absolute(iri);
    if (const auto id = attribute_of(element, "nodeID"); !id.empty()) return fmt::format("_:{}", id);
    if (const auto id = attribute_of(element, "ID"); !id.empty()) return absolute(fmt::format("#{}", id));
    return fmt::format("_: {}", ++blank_nodes_);
  }

  std::string read_node(const pugi::xml_node& element) {
    std::string id = id_in(element, "about");
    read_type(id, local_name(element.name()));
    for (const pugi::xml_attribute& attribute : element.attributes())
      read_literal(id, local_name(attribute.name()), attribute.value(), "");
    for (const pugi::xml_node& property : element) read_property(id, property);
    return id;
  }

  void read_type(const std::string& id, std::string_view type) {
    if (id.starts_with("_:")) return;
    if (type == "Class" || type == "Concept") ontology_.term(id).is_defined = true;
    if (type == "DeprecatedClass") ontology_.term(id).is_obsolete = true;
  }

  // The best label is a preferred one, and then one in English or in no language.
  void read_literal(const std::string& id, std::string_view property, std::string_view text,
                    std::string_view language) {
    if (id.starts_with("_:")) return;
    if (property == "deprecated" && is_one_of(text, {"true", "1"})) ontology_.term(id).is_obsolete = true;
    if (property != "prefLabel" && property != "label") return;
    const int rank =
        1 + (property == "prefLabel" ? 1 : 0) + (language.empty() || language.starts_with("en") ? 2 : 0);
    if (int& best = label_ranks_[id]; rank > best) {
      best = rank;
      ontology_.term(id).name = text;
    }
  }

  void read_property(const std::string& id, const pugi::xml_node& property) {
    const std::string_view name = local_name(property.name());
    if (property.type() != pugi::node_element) return;
    if (property.text()) return read_literal(id, name, property.text().get(), attribute_of(property, "lang"));
    std::string target = id_in(property, "resource");
    const bool holds_properties = attribute_of(property, "parseType") == "Resource";
    for (const pugi::xml_node& inner : property) {
      if (holds_properties) {
        read_property(target, inner);
      } else {
        target = read_node(inner);
      }
    }
    if (name == "type") read_type(id, last_part_of_iri(target));
    if (name == "onProperty") restriction_properties_[id] = target;
    if (name == "someValuesFrom") restriction_targets_[id] = target;
    if (name == "narrower") read_parent(target, id);
    if (name == "subClassOf" || name == "broader") read_parent(id, target);
  }

  // SKOS often states an edge twice, as broader and as narrower.
  void read_parent(const std::string& child, const std::string& parent) {
    if (child.starts_with("_:")) {
      ++file_.left_out["children that are class expressions"];
    } else if (parent.starts_with("_:")) {
      anonymous_parents_.emplace_back(child, parent);
    } else if (edges_.emplace(child, parent).second) {
      ontology_.relate(child, "is_a", parent);
    }
  }

  // The last part of each IRI, or all of it where that part is not its alone.
  std::vector<std::string> short_names() const {
    std::unordered_map<std::string, Index> uses;
    for (const std::string& iri : ontology_.ids()) ++uses[last_part_of_iri(iri)];
    std::vector<std::string> names = ontology_.ids();
    for (std::string& name : names) {
      if (uses[last_part_of_iri(name)] == 1) name = last_part_of_iri(name);
    }
    return names;
  }

  using Pair = std::pair<std::string, std::string>;

  XmlFile xml_;
  GraphFile file_;
  Ontology ontology_;
  std::string base_;
  std::unordered_map<std::string, std::string> entities_;
  std::unordered_map<std::string, int> label_ranks_;
  std::set<Pair> edges_;
  std::vector<Pair> anonymous_parents_;
  /// By blank node: the two halves of "some values from", which OBO writes as a relationship.
  std::unordered_map<std::string, std::string> restriction_properties_;
  std::unordered_map<std::string, std::string> restriction_targets_;
  Index blank_nodes_ = 0;
};

}  // namespace

GraphFile read_rdf_xml(InputStream& in, const GraphRequest& request) { return RdfReader(in).read(request); }

}  // namespace horo
