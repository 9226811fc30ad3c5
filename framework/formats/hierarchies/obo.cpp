// The OBO flat file format, versions 1.2 and 1.4.
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/hierarchies/ontology.hpp>
#include <horo/framework/formats/hierarchies/readers.hpp>

namespace horo {
namespace {

// Without its escapes, its trailing {modifiers} and its ! comment. Names such as [{Fe}] hold bare braces too.
std::string obo_value(std::string_view text) {
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_word = i == 0 || text[i - 1] == ' ' || text[i - 1] == '\t';
    if (starts_word && text[i] == '!') break;
    if (starts_word && text[i] == '{' && text.substr(i, 100).find("=\"") != std::string_view::npos) break;
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    if (is_escape) ++i;
    value += is_escape && std::string_view("nWt").find(text[i]) != std::string_view::npos ? ' ' : text[i];
  }
  return std::string(trim(value));
}

void read_term_tag(Ontology& ontology, std::string& id, std::string_view line, const InputStream& in) {
  const auto refuse = [&](std::string_view expected) {
    return InputError("{}: received {}, expected {}", in.where(), excerpt(line), expected);
  };
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) throw refuse("a tag, a colon and a value");
  const std::string_view tag = trim(line.substr(0, colon));
  if (tag != "id" && tag != "name" && tag != "is_obsolete" && tag != "is_a" && tag != "relationship") return;
  if ((tag == "id") != id.empty()) throw refuse("one id, at the start of each [Term]");
  const std::string value = obo_value(line.substr(colon + 1));
  const std::vector<std::string_view> words = split_at(value);
  if (tag != "name" && words.size() < (tag == "relationship" ? 2U : 1U))
    throw refuse(tag == "relationship" ? "a relation and a term" : "a value");
  if (tag == "id") ontology.term(id = words[0]).is_defined = true;
  if (tag == "name") ontology.term(id).name = value;
  if (tag == "is_obsolete") ontology.term(id).is_obsolete = lowercase(words[0]) == "true";
  if (tag == "is_a") ontology.relate(id, "is_a", std::string(words[0]));
  if (tag == "relationship") ontology.relate(id, std::string(words[0]), std::string(words[1]));
}

}  // namespace

GraphFile read_obo(InputStream& in, const GraphRequest& request) {
  GraphFile file{{in.path().string(), {}, {}, {}}, "; OBO"};
  Ontology ontology;
  bool is_in_term = false;
  std::string id;
  while (const auto whole = in.next_line()) {
    const std::string_view line = trim(*whole);
    if (line.starts_with('[')) {
      is_in_term = line.starts_with("[Term]");
      if (line.starts_with("[Instance]")) ++file.left_out["instances"];
      id.clear();
    } else if (is_in_term && !line.empty() && !line.starts_with('!')) {
      read_term_tag(ontology, id, line, in);
    }
  }
  ontology.add_to(file, ontology.ids(), request);
  return file;
}

}  // namespace horo
