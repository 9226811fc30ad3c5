#include <fmt/ranges.h>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// A file as a source reads it. `edges` is like "b>a c>a*2 lone", sorted, and a node is like "id=display
// name".
struct GraphReading {
  GraphReading(const std::string& type, const std::string& contents, const std::vector<std::string>& settings,
               const std::string& name) {
    const Scratch scratch;
    const Log log{[&](const std::string& note) { said += note + '\n'; },
                  [&](const std::string& warning) { said += "warning: " + warning + '\n'; }};
    const Path file = scratch.write(name, contents);
    scratch.write("names.dmp",
                  "2\t|\tBacteria\t|\t\t|\tscientific name\t|\n2\t|\tbugs\t|\t\t|\tcommon name\t|\n");
    list = read_edge_list(data_settings(type, file, settings, registry()), log);
    const std::vector<std::string> shown = list.names.display_names();
    const auto node = [&](Node number) {
      return list.names[number] +
             (shown.empty() || shown[number] == list.names[number] ? "" : "=" + shown[number]);
    };
    std::set<std::string> parts;
    for (Node number = 0; number < list.names.size(); ++number) {
      if (std::ranges::none_of(list.edges,
                               [&](Edge edge) { return edge.from == number || edge.to == number; }))
        parts.insert(node(number));
    }
    for (std::size_t i = 0; i < list.edges.size(); ++i) {
      const bool is_weighted = !list.weights.empty() && list.weights[i] != 1;
      parts.insert(fmt::format("{}>{}{}", node(list.edges[i].from), node(list.edges[i].to),
                               is_weighted ? fmt::format("*{}", list.weights[i]) : ""));
    }
    edges = fmt::to_string(fmt::join(parts, " "));
    // A stored run names the format that was found.
    std::vector<std::string> stored = settings;
    stored.push_back("data.format=" + list.format);
    CHECK(read_edge_list(data_settings(type, file, stored, registry()), {}).edges == list.edges);
  }

  EdgeList list;
  std::string edges;
  std::string said;
};

GraphReading as_hierarchy(const std::string& contents, const std::vector<std::string>& settings = {},
                          const std::string& name = "file") {
  return {"hierarchy", contents, settings, name};
}
GraphReading as_network(const std::string& contents, const std::vector<std::string>& settings = {},
                        const std::string& name = "file") {
  return {"network", contents, settings, name};
}

std::string repeated(const std::string& text, Index count) {
  return fmt::to_string(fmt::join(std::vector(count, text), ""));
}

TEST_CASE("OBO gives is_a, or the chosen relations, without obsolete terms") {
  const std::string text = R"(format-version: 1.2

[Term]
id: X:1
name: root

[Term]
id: X:2
name: a\, b {source="c"} ! a comment
is_a: X:1 {why="so"} ! root
relationship: part_of X:3 ! whole

[Term]
id: X:3
is_a: X:1

[Term]
id: X:4
is_a: X:1
is_obsolete: true

[Typedef]
id: part_of
is_a: overlaps
)";
  CHECK(as_hierarchy(text).edges == "X:2=a, b>X:1=root X:3>X:1=root");
  CHECK_HAS(as_hierarchy(text).said, "edges of the relation part_of (1), obsolete terms (1)");
  CHECK(as_hierarchy(text, {"data.relation=part_of"}).edges == "X:1=root X:2=a, b>X:3");
  CHECK_HAS(as_hierarchy(text, {"data.relation=part_of"}).said, "warning: most of");
  CHECK_REFUSED(as_hierarchy(text, {"data.relation=partof"}), "Did you mean 'part_of'?");
  CHECK_REFUSED(as_hierarchy("[Term]\nis_a: X:1\n"), "file:2: received 'is_a: X:1', expected one id");
}

TEST_CASE("Newick gives names, lengths and a node for each clade") {
  const GraphReading tree = as_hierarchy("[&R] ((A_b:0.5,'it''s, so':1e-1)in[&x=1]:2,\n C);");
  CHECK(tree.edges == "A_b>in C>node 1 in>node 1 it's, so>in");
  CHECK(std::vector(tree.list.lengths.begin(), tree.list.lengths.end() - 1) == std::vector{2.0, 0.5, 0.1});
  CHECK(std::isnan(tree.list.lengths.back()));
  CHECK(as_hierarchy("((A,B)95,(C,D)80.5/99)95;").list.names.size() == 7);
  CHECK(as_hierarchy("((3,4)2,5)1;").edges == "2>1 3>2 4>2 5>1");
  CHECK(as_hierarchy(repeated("(", 5000) + "A" + repeated(")", 5000) + ";").list.edges.size() == 5000);
  CHECK_REFUSED(as_hierarchy(repeated("(", 1'000'001)), "at most 1,000,000 levels");
  CHECK_REFUSED(as_hierarchy("((A,B),A);"), "the leaf 'A' twice");
  CHECK_REFUSED(as_hierarchy("(A,B);\n(B,A);"), "file:2: character 1");
  CHECK_REFUSED(as_hierarchy("((A:x,B),C);"), "expected a branch length");
  CHECK_REFUSED(as_hierarchy("((A,B),C"), "received the end of the file");
}

TEST_CASE("SKOS and OWL give broader, narrower and subClassOf, however RDF/XML spells them") {
  const std::string text = R"(<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/o#">]>
<rdf:RDF xml:base="http://example.org/o">
  <skos:Concept rdf:about="&ex;a">
    <skos:prefLabel xml:lang="fr">bête</skos:prefLabel><skos:prefLabel xml:lang="en">beast</skos:prefLabel>
    <skos:narrower><skos:Concept rdf:ID="b"><skos:broader rdf:resource="#a"/></skos:Concept></skos:narrower>
  </skos:Concept>
  <owl:Class rdf:about="http://example.org/o#c">
    <rdfs:subClassOf rdf:resource="#b"/>
    <rdfs:subClassOf><owl:Restriction>
      <owl:onProperty rdf:resource="#part_of"/><owl:someValuesFrom rdf:resource="#a"/>
    </owl:Restriction></rdfs:subClassOf>
  </owl:Class>
  <owl:Class rdf:about="#old"><owl:deprecated>true</owl:deprecated><rdfs:subClassOf rdf:resource="#a"/></owl:Class>
  <rdf:Description rdf:about="#lone"><rdf:type rdf:resource="http://www.w3.org/2002/07/owl#Class"/></rdf:Description>
  <owl:ObjectProperty rdf:about="#part_of"><rdfs:label>part of</rdfs:label></owl:ObjectProperty>
</rdf:RDF>)";
  CHECK(as_hierarchy(text).edges == "b>a=beast c>b lone");
  CHECK(as_hierarchy(text, {"data.relation=[is_a, part_of]"}).edges == "b>a=beast c>a=beast c>b lone");
  CHECK_REFUSED(as_hierarchy(text.substr(0, 400)), "damaged XML");
  CHECK_REFUSED(as_hierarchy("<RDF>" + repeated("<a>", 1001) + repeated("</a>", 1001) + "</RDF>"),
                "1,000 levels");
}

TEST_CASE("nodes.dmp gives parents, and names.dmp their scientific names") {
  CHECK(as_hierarchy("1\t|\t1\t|\tno rank\t|\n2\t|\t1\t|\tkingdom\t|\n7\t|\t2\t|\tgenus\t|\n").edges ==
        "2=Bacteria>1 7>2=Bacteria");
}

TEST_CASE("JSON gives a hierarchy in each of its usual shapes") {
  for (
      const char* text :
      {R"({"name": "a", "children": [{"name": "b", "children": [{"name": "c", "size": 3}]}, {"name": "d"}]})",
       R"({"a": {"b": ["c"], "d": {}}})", R"({"a": {"b": {"c": 3}, "d": null}})",
       R"({"a": ["b", "d"], "b": ["c"]})",
       R"({"kinds": [{"id": "a", "parent": null}, {"id": "b", "parent": "a"}, {"id": "c", "parent": "b"}, {"id": "d", "parent": "a"}]})"}) {
    INFO(text);
    CHECK(as_hierarchy(text).edges == "b>a c>b d>a");
  }
  CHECK(as_hierarchy(R"([{"id": 1, "name": "All", "kinds": [{"id": 2, "name": "Toys"}]}])").edges ==
        "2=Toys>1=All");
  CHECK(as_network(
            R"({"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0, "value": 3}]})")
            .edges == "b>a*3");
  CHECK(as_network(R"({"a": {"b": 2, "c": {"weight": 3}}, "b": {"c": {}}, "c": {}})").edges ==
        "a>b*2 a>c*3 b>c");
  CHECK(as_hierarchy(R"({"status": "ok", "data": [{"id": "a", "parent": "#"}, {"id": "b", "parent": "a"}]})")
            .edges == "b>a");
  CHECK(as_network(R"({"u": ["x", "y"], "v": ["x"]})").edges == "u>x u>y v>x");
  CHECK_REFUSED(as_network(R"({"edges": [["a", "b"]]})"), "JSON of another shape");
  for (const char* table : {R"({"child": {"0": "b", "1": "c"}, "parent": {"0": "a", "1": "a"}})",
                            R"({"child": ["b", "c"], "parent": ["a", "b"]})",
                            R"({"1": {"name": "a", "parent": null}, "2": {"name": "b", "parent": "1"}})"})
    CHECK_REFUSED(as_hierarchy(table), "may be a table or nested names");
  CHECK_REFUSED(as_hierarchy(R"({"b": "a", "c": "a"})"), "JSON of another shape");
  CHECK_REFUSED(as_hierarchy(R"([{"@id": "x", "p": [{"@id": "y"}]}])"), "JSON of another shape");
  CHECK_REFUSED(as_hierarchy(R"({"a": ["b")"), "parse error at line 1");
  CHECK_REFUSED(as_hierarchy(repeated("[", 1001)), "1,000 levels");
}

TEST_CASE("paths give a node for each distinct start") {
  for (const char* text : {"a > b > c\na > d\n", "path\na>b>c\na>d\n", "a/b/c\na/d\n",
                           "sku,kind,price\n1,a > b > c,3\n2,a > d,4\n3,a > d,5\n",
                           "o1\ta; b; c; g__\no2\ta; d; f__; g__\n", "a,b,c\na,d\na\na,b\na,b,c\na\na,d\n"}) {
    INFO(text);
    CHECK(as_hierarchy(text).edges == "b>a c>b d>a");
  }
  CHECK(as_hierarchy("# v1\n1 - Pots, Pans\n7 - Pots, Pans > Lids, Tops\n").edges ==
        "7=Lids, Tops>1=Pots, Pans");
  CHECK(as_hierarchy("a > b > Other\na > Other\n").edges == "a > Other>a a > b > Other>b b>a");
  CHECK(as_hierarchy("a.b\na.c\n", {"data.path_separator=."}).edges == "b>a c>a");
  CHECK(as_hierarchy("a > b,a\na > b > c,a > b\n").edges == "a > b > c>a > b a > b>a");
  CHECK_REFUSED(as_hierarchy(repeated("a > ", 1001) + "a\n"), "1,000 levels");
}

TEST_CASE("a table of lineages gives its levels, in either order") {
  const std::string edges = "F1>K F2>K S1>F1 S2>F1 S3>F2";
  CHECK(as_hierarchy("kingdom,family,species\nK,F1,S1\nK,F1,S2\nK,F2,S3\n").edges == edges);
  CHECK(as_hierarchy("S1,F1,K\nS2,F1,K\nS3,F2,K\n").edges == edges);
  CHECK(as_hierarchy("n;k;f;s\n1;K;F1;S1\n2;K;F1;S2\n3;K;F2;S3\n4;K;F2;NA\n").edges == edges);
  CHECK(as_hierarchy("1,K,,\n2,K,F1,\n3,K,F1,S1\n4,K,F1,S2\n5,K,F2,\n6,K,F2,S3\n").edges == edges);
  CHECK(as_hierarchy("a,b,c\n1,x,10\n1,y,11\n", {"data.levels=[a, c]"}).edges == "10>1 11>1");
  CHECK_HAS(as_hierarchy("a,b,c\nK,NA,S1\nK,F,S2\nK,F,S3\n", {"data.levels=[a, b, c]"}).said,
            "'NA' within a lineage");
  CHECK_REFUSED(as_hierarchy("k,f,s\nK,F1,S1\n,,S2\n", {"data.levels=[k, f, s]"}), "its whole lineage");
}

TEST_CASE("a database's table gives the column that its parents refer to, and the names") {
  for (const char* text : {"name,id,parent_id\nAll,1,\nToys,2,1\nKites,3,2\nFood,4,1\n",
                           "code,title,boss\n1,All,0\n2,Toys,1\n3,Kites,2\n4,Food,1\n",
                           "1,All,NULL\n2,Toys,1\n3,Kites,2\n4,Food,1\n",
                           ",id,name,parent\n0,1,All,\n1,2,Toys,1.0\n2,3,Kites,2.0\n3,4,Food,1.0\n"}) {
    INFO(text);
    CHECK(as_hierarchy(text).edges == "2=Toys>1=All 3=Kites>2=Toys 4=Food>1=All");
  }
  CHECK(as_hierarchy("id,name,parent_name\n1,All,\n2,Toys,All\n").edges == "Toys>All");
  CHECK_REFUSED(as_hierarchy("id,mother,father\n1,,\n2,,\n3,1,2\n4,1,\n5,3,2\n"), "either may be the parent");
}

TEST_CASE("a column that only looks like the parents is passed over") {
  for (const char* text :
       {"id,has_parent,parent_level,parent_id\n1,0,0,\n2,1,1,1\n3,1,2,2\n4,1,1,1\n5,1,2,4\n",
        "id,parent_name,parent_id\n1,,\n2,a,1\n3,b,2\n4,a,1\n5,d,4\n",
        "node,up,depth\n1,,0\n2,1,1\n3,2,2\n4,1,1\n5,4,2\n",
        "employee,department,boss\n1,1,\n2,2,1\n3,1,2\n4,1,1\n5,2,4\n",
        "id,parent_id,count\n1,0,0\n2,1,0\n3,2,7\n4,1,0\n5,4,3\n", "id,parent_id\n1,-1\n2,1\n3,2\n4,1\n5,4\n",
        "Employee,Department,Manager\n1,x,\n2,x,1\n3,y,2\n4,y,1\n5,y,4\n",
        "Employee,Manager\n2,1\n3,2\n4,1\n5,4\n"}) {
    INFO(text);
    CHECK(as_hierarchy(text).edges == "2>1 3>2 4>1 5>4");
  }
  CHECK(as_hierarchy("id,name,parent_name,parent_id\n1,a,,\n2,b,a,1\n").edges == "2=b>1=a");
  CHECK(as_hierarchy("child,parent,weight\n1,0,2\n2,1,3\n").edges == "1>0*2 2>1*3");
  CHECK(as_hierarchy("node,parent,count\n1,0,2\n2,0,3\n3,1,1\n").edges == "1>0*2 2>0*3 3>1");
  CHECK(as_hierarchy("id,parent_dept,manager_id\n1,,2\n2,1,3\n3,1,1\n").edges == "2>1 3>1");
  CHECK(as_network("source,target,parent_id\na,b,c\na,c,b\nb,c,a\nc,b,a\n").edges == "a>b a>c b>c c>b");
  CHECK(as_network("source,target,parent_company\na,b,x\nb,c,y\n").edges == "a>b b>c");
  for (const char* header : {"source,target,kind\n", ""})
    CHECK(as_network(header + std::string("a,b,x > y\nb,c,x > z\nc,a,x > y\n")).edges == "a>b b>c c>a");
}

TEST_CASE("a table of edges is refused if other columns are likelier ends") {
  for (const char* text : {"id,user_id,item_id\n1,1,70\n2,1,80\n3,2,70\n4,2,90\n5,1,90\n",

                           "year,exporter,importer,value\n2001,a,b,3\n2001,b,c,4\n2002,c,a,5\n",
                           "airline,origin,dest\nx,a,b\nx,b,c\ny,c,a\nz,a,c\n"}) {
    INFO(text);
    CHECK_REFUSED(as_network(text), "set data.from=2 data.to=3, or");
  }
  CHECK_REFUSED(as_network("tf,target,source\na,b,db\nb,c,db\nc,d,web\n"),
                "set data.from=1 data.to=2, or data.from=3");
  CHECK_HAS(as_network(":START_ID,role,:END_ID\na,p,f\nb,q,f\nb,r,g\n", {"data.header=true"}).said,
            "set data.from=1 data.to=3");
  CHECK_HAS(as_network("100 1 2\n140 2 3\n160 3 1\n170 1 3\n").said, "set data.from=2 data.to=3");
  CHECK(as_network("0 1 7\n1 2 3\n2 3 5\n3 4 1\n4 0 2\n").edges == "0>1*7 1>2*3 2>3*5 3>4 4>0*2");
}

TEST_CASE("cells that hold no single node are split, skipped, refused or warned of") {
  const std::string lists = "id,parents\nb,a\nc,a\nd,b|c\n";
  CHECK_HAS(as_hierarchy(lists).said,
            "'b|c' is taken for one node; if it is a list, set data.list_separator='|'");
  CHECK(as_hierarchy(lists, {"data.list_separator=|"}).edges == "b>a c>a d>b d>c");
  CHECK(as_hierarchy("child|parent\n---|---\nb|a\nc|a\n").edges == "b>a c>a");
  CHECK_REFUSED(as_network("(0, 1)\n(1, 2)\n"), "remove the brackets");
  CHECK_HAS(as_network("0 1 {'weight':2}\n1 2 {'weight':3}\n").said, "warning: ");
  std::string star = "13 12\n";
  for (int leaf = 2; leaf <= 13; ++leaf) star += fmt::format("1 {}\n", leaf);
  CHECK_HAS(as_network(star).said, "may count the nodes and the edges");
}

TEST_CASE("triples join heads to tails") {
  const std::string text = "a\tknows\tb\nb\tknows\tc\nc\tpays\ta\nd\tknows\ta\n";
  CHECK(as_network(text).edges == "a>b b>c c>a d>a");
  CHECK(as_network(text, {"data.relation=pays"}).edges == "c>a");
  CHECK(as_network("head,tail,relation\na,b,r\n").edges == "a>b");
  CHECK_HAS(as_hierarchy(text).said, "warning: every relation is taken");
  CHECK_REFUSED(as_network("u1,saw,f1\nu2,saw,f2\nu3,saw,f1\n"), "set data.format to triples or to edges");
}

TEST_CASE("GraphML, GML and KONECT give their nodes, weights and directions") {
  const std::string graphml = R"(<graphml><key id="w" for="edge" attr.name="weight"><default>2</default></key>
    <key id="n" for="node" attr.name="name"/><graph edgedefault="undirected"><edge source="a" target="b"/>
    <node id="a"><data key="n">R&amp;D</data></node><node id="b"><graph><node id="c"/></graph></node><node id="d"/>
    <edge source="b" target="c"><data key="w">0.5</data></edge></graph></graphml>)";
  CHECK(as_network(graphml).edges == "a=R&D>b*2 b>c*0.5 d");
  CHECK(as_network(graphml, {"data.directed=true", "data.weight=none"}).edges == "a=R&D>b b>a=R&D b>c c>b d");
  CHECK_REFUSED(as_network("<graphml><graph>\n<edge source='a' target='b'/></graph></graphml>"),
                "file:2: received the source 'a'");

  const std::string gml =
      "Creator \"x\"\ngraph\n[\n# note\nnode [ id 0 label \"caf&#233;\" ]\nnode [ id 1 label \"b\" ]\nedge [ "
      "source 0 target 1 value 3 ]\n]";
  CHECK(as_network(gml).edges == "café>b*3");
  CHECK(as_network("graph [ node [ id 0 label \"a\" ] node [ id 1 label \"a\" ] edge [ source 0 target 1 ] ]")
            .edges == "0=a>1=a");
  CHECK_REFUSED(as_network("graph [\nnode [ id 0"), "file:2: received the end of the file");
  CHECK_REFUSED(as_network("graph [ " + repeated("a [ ", 1000)), "1,000 levels");

  CHECK(as_network("% bip positive\n% 2 2 1\n1 1 4 999\n2 1\n").edges == "left:1>right:1*4 left:2>right:1");
  CHECK_REFUSED(as_network("% asym signed\n1 2 -1\n"), "file:2: received the weight -1");
  CHECK(as_network("% asym signed\n1 2 -1\n", {"data.weight=none"}).edges == "1>2");
}

TEST_CASE("matrices, adjacency lists and rows of edges give the same graph") {
  for (const char* text : {"0 1 1 1 0\n0 0 1 0 1\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n",
                           ",0,1,2,3,4\n0,0,1,1,1,0\n1,0,0,1,0,1\n2,0,0,0,0,0\n3,0,0,0,0,0\n4,0,0,0,0,0\n",
                           "0,0,0,1,1\n1,2,3,2,4\n",
                           "0.000e+00 1.000e+00\n0.000e+00 2.000e+00\n0.000e+00 3.000e+00\n1.000e+00 "
                           "2.000e+00\n1.000e+00 4.000e+00\n"}) {
    INFO(text);
    CHECK(as_network(text).edges == "0>1 0>2 0>3 1>2 1>4");
  }
  CHECK(as_network("0 1 2 3\n1 2 4\n2\n3\n4\n", {}, "g.adjlist").edges == "0>1 0>2 0>3 1>2 1>4");
  CHECK(as_network("a: b, c, d\nb: c, e\nc: a\nd:\ne:\n").edges == "a>b a>c a>d b>c b>e c>a");
  for (const char* header : {",V1,V2,V3,V4\n", ",X7,a.b,c,d\n"})
    CHECK(as_network(header + std::string("7,0,1,0,0\na-b,0,0,1,0\nc,0,0,0,1\nd,0,0,0,0\n")).edges ==
          "7>a-b a-b>c c>d");
  CHECK(as_network(",a,b\na,0,2\nb,0,0\n").edges == "a>b*2");
  CHECK(as_network("%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 0.5\n").edges ==
        "1>2*0.5 2>1*0.5 3");
  CHECK(as_network("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n").edges ==
        "column:1 row:1>column:2");
  CHECK_REFUSED(as_network("user,f1,f2,f3\nann,1,0,0\nbob,0,1,1\ncy,0,0,1\ndi,1,1,1\n"),
                "set data.format=adjacency_matrix");
}

TEST_CASE("an edge list's other columns are not taken for its ends") {
  CHECK(as_network("0,a,b\n1,b,c\n2,c,a\n3,c,d\n").edges == "a>b b>c c>a c>d");
  CHECK_REFUSED(as_network("0,5,6\n1,6,7\n2,7,5\n3,7,8\n"), "may be an index or the start of each edge");
  CHECK(as_hierarchy("node2,node1\nnode3,node1\nnode4,node2\n").edges ==
        "node2>node1 node3>node1 node4>node2");
  CHECK_REFUSED(as_network("source,target,label\na,b,1\nb,c,0\n"), "file:3: 'label' is 0");
  CHECK(as_network("source,target,label\na,b,1\nb,c,0\n", {"data.link=label"}).edges == "a>b");
  CHECK_HAS(as_network("user_id,film_id\n1,2\n2,2\n").said,
            "warning: user_id 2 and film_id 2 are taken for one node");
  CHECK(as_network("user_id,film_id\n1,2\n2,2\n", {"data.bipartite=true"}).edges ==
        "left:1>right:2 left:2>right:2");
  CHECK_HAS(as_network("a,b,x,y,z\nb,c,x,y,z\nc,a,x,y,z\n").said, "warning: ");
  CHECK_HAS(as_network("sea lion b\na b\nb c\nc d\n").said, "'sea lion b' is skipped as a title");
  CHECK_HAS(as_network("007,a\n7,a\ncafe\xCC\x81,a\ncaf\xC3\xA9,a\n").said, "'007' and '7'; 'cafe");
}

TEST_CASE("a run of the release reads what it read, with a warning if that was another format") {
  const std::vector<std::string> released{"data.format=release_0.1"};
  CHECK(as_hierarchy("K,F1,S1\nK,F1,S2\nK,F2,S3\n", released).edges == "K>F1 K>F2");
  CHECK(as_network("1.0e+00 2.0e+00\n", released).edges == "1.0e+00>2.0e+00");
  const GraphReading matrix =
      as_network("%%MatrixMarket matrix coordinate real general\n3 3 1\n2 1 5\n", released);
  CHECK(matrix.edges == "2>1*5 3>3");
  CHECK_HAS(matrix.said, "looks like the format matrix_market");
}

TEST_CASE("a well-known format that is not read is refused by name, with a conversion") {
  using namespace std::string_literals;
  const std::map<std::string, std::string> starts{{"read_excel", "PK\3\4[Content_Types].xml"},
                                                  {"read_parquet", "PAR1\x15\4"},
                                                  {"read_pickle", "\x80\4\x95"},
                                                  {"readRDS", "X\n\0\0\0\3"s},
                                                  {"rdflib", "@prefix a: <b> .\n"},
                                                  {"'nexus'", "#NEXUS\n"},
                                                  {"read_pajek", "*Vertices 3\n"},
                                                  {"read_gexf", "<?xml version='1.0'?><gexf>"}};
  for (const auto& entry : starts) CHECK_REFUSED(as_network(entry.second), entry.first);
}

}  // namespace
}  // namespace horo::testing
