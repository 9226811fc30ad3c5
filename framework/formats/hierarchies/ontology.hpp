#pragma once

#include <horo/framework/formats/graph_file.hpp>

namespace horo {

/// What OBO, OWL and SKOS files have in common: terms, some of them obsolete, and named relations between
/// them.
class Ontology {
 public:
  struct Term {
    std::string name = {};
    /// Whether the file defines it, and does not only refer to it.
    bool is_defined = false;
    bool is_obsolete = false;
  };

  /// It is added if it is new. The reference is valid until the next call.
  Term& term(const std::string& id);
  void relate(const std::string& id, const std::string& relation, const std::string& target);
  const std::vector<std::string>& ids() const { return ids_.all(); }

  /// Adds the terms in use, under `names`, and their edges of the chosen relations. That is is_a by default.
  void add_to(GraphFile& file, const std::vector<std::string>& names, const GraphRequest& request) const;

 private:
  NodeNames ids_;
  std::vector<Term> terms_;
  NodeNames relations_;
  std::vector<std::pair<Edge, Node>> statements_;
};

}  // namespace horo
