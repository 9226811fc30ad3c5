#pragma once

#include <horo/framework/formats/graph_file.hpp>

// The formats of hierarchies.

namespace horo {

GraphFile read_obo(InputStream& in, const GraphRequest& request);
GraphFile read_newick(InputStream& in, const GraphRequest& request);
/// SKOS or OWL.
GraphFile read_rdf_xml(InputStream& in, const GraphRequest& request);
/// NCBI's nodes.dmp, with the names.dmp beside it if there is one.
GraphFile read_ncbi_taxonomy(InputStream& in, const GraphRequest& request);
/// Nested objects, a list of records with parents, or the nodes and links of a network.
GraphFile read_json_graph(InputStream& in, const GraphRequest& request);

std::optional<Path> names_beside_ncbi_nodes(const Path& nodes);

}  // namespace horo
