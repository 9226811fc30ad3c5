#include <horo/framework/io/arrays.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Three levels, with three children each, named by their paths from the root: "n", "n0", "n01".
std::string small_taxonomy() {
  std::string text;
  for (int i = 0; i < 3; ++i) {
    text += fmt::format("n{},n\n", i);
    for (int j = 0; j < 3; ++j) text += fmt::format("n{0}{1},n{0}\n", i, j);
  }
  return text;
}

std::vector<std::string> first_column(const std::string& text) {
  std::vector<std::string> names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) names.push_back(line.substr(0, line.find('\t')));
  return names;
}

TEST_CASE("a run answers questions, and its export gives the same distances") {
  const Scratch scratch;
  const std::string run = scratch / "run";
  const std::string geometry = GENERATE("poincare", "lorentz");
  REQUIRE(horo_command({"run", "hierarchy", "data.path=" + scratch.write("t.csv", small_taxonomy()),
                        "geometry.type=" + geometry, "--out", run})
              .status == 0);
  std::vector<std::string> nearest =
      first_column(horo_command({"query", run, "nearest", "n12", "-k", "2"}).out);
  std::ranges::sort(nearest);
  CHECK(nearest == std::vector<std::string>{"n", "n1"});
  CHECK(first_column(horo_command({"query", run, "ancestors", "n12"}).out) ==
        std::vector<std::string>{"n1", "n"});
  std::vector<std::string> below =
      first_column(horo_command({"query", run, "descendants", "n2", "-k", "3"}).out);
  std::ranges::sort(below);
  CHECK(below == std::vector<std::string>{"n20", "n21", "n22"});
  CHECK(std::stod(horo_command({"query", run, "is-a", "n12", "n1"}).out) >
        std::stod(horo_command({"query", run, "is-a", "n1", "n12"}).out));
  CHECK_HAS(horo_command({"query", run, "nearest", "n123"}).err, "Did you mean 'n12'?");

  REQUIRE(horo_command({"export", run, "--format", "word2vec", "--out", scratch / "v.txt"}).status == 0);
  const auto distance_in = [](const std::string& source) {
    return Tensor::scalar(std::stod(horo_command({"query", source, "distance", "n00", "n21"}).out));
  };
  CHECK_CLOSE(distance_in(scratch / "v.txt"), distance_in(run), 1e-9);
  REQUIRE(horo_command({"export", run, "--format", "npy", "--out", scratch / "v.npy"}).status == 0);
  InputStream exported(scratch / "v.npy");
  CHECK(read_array_header(exported).shape == Shape{13, geometry == "lorentz" ? 6 : 5});
  CHECK_HAS(horo_command({"export", run, "--format", "npy", "--out", run + "/embedding.tsv"}).err,
            "received the input file");
}

TEST_CASE("word2vec files are read as text or binary, and refused if they are cut short") {
  const Scratch scratch;
  const auto binary_row = [](const std::string& name, std::array<float, 2> values) {
    return name + " " + std::string(reinterpret_cast<const char*>(values.data()), sizeof values);
  };
  const std::string binary = "2 2\n" + binary_row("a", {0.5F, 0}) + binary_row("b", {-0.5F, 0});
  for (const std::string& contents : {binary, std::string("2 2\r\na 0.5 0\r\nb -0.5 0\r\n")}) {
    const std::string file = scratch.write("vectors", contents);
    CHECK_CLOSE(Tensor::scalar(std::stod(horo_command({"query", file, "distance", "a", "b"}).out)),
                Tensor::scalar(2 * std::log(3)), 1e-14);
    CHECK(horo_command({"query", file, "distance", "a", "b", "--flat"}).out == "1\n");
  }
  CHECK_REFUSED(read_word2vec(scratch.write("cut", binary.substr(0, binary.size() - 2))),
                "row 2 of 2 ('b') is cut short");
  CHECK_HAS(horo_command({"query", scratch.write("wide", "1 2\na 3 4\n"), "nearest", "a"}).err, "--flat");
}

TEST_CASE("a new leaf is placed by its parent, and the old points keep their bits") {
  const Scratch scratch;
  const RunFolder run{scratch / "run"};
  REQUIRE(horo_command({"run", "hierarchy", "data.path=" + scratch.write("t.csv", small_taxonomy()), "--out",
                        run.path})
              .status == 0);
  const std::string before = read_file(run.embedding());
  const std::string placed = horo_command({"apply", run.path, scratch.write("new.csv", "new,n21\n")}).out;
  CHECK(first_column(placed) == std::vector<std::string>{"name", "new"});
  CHECK(read_file(run.embedding()) == before);
  const Query all(
      read_embedding(scratch.write("all.tsv", before + placed.substr(placed.find('\n') + 1)), poincare()));
  CHECK(all.nearest("new", 1).front().name == "n21");
  CHECK_HAS(horo_command({"apply", run.path, scratch.write("far.csv", "child,parent\nx,y\n")}).err,
            "has no path to a trained node");
}

TEST_CASE("eval reads another edge list as the run read its own, unless told otherwise") {
  const Scratch scratch;
  const std::string run = scratch / "run";
  const std::string own = scratch.write("own.csv", "x,y,z\n1,a,b\n1,a,c\n1,b,d\n1,b,e\n1,c,f\n");
  REQUIRE(horo_command({"run", "hierarchy", "data.path=" + own, "data.from=y", "data.to=z",
                        "data.reverse=true", "--out", run})
              .status == 0);
  const Outcome again = horo_command({"eval", run, "data.path=" + own});
  CHECK_HAS(again.err, "this is the training file");
  CHECK_HAS(again.out, "\"map\": 1");
  CHECK(again.out.find("test_") == std::string::npos);
  const std::string turned = "data.path=" + scratch.write("turned.csv", "y,z\nb,a\nd,b\n");
  CHECK_HAS(horo_command({"eval", run, turned}).out, "test_map");
  CHECK(horo_command({"eval", run, turned, "data.reverse=false"}).out.find("test_") == std::string::npos);
}

TEST_CASE("inspect tells a tree from a table, and describes each") {
  const Scratch scratch;
  const std::string tree = horo_command({"inspect", scratch.write("t.csv", small_taxonomy())}).out;
  for (const char* fact :
       {"nodes            13", "roots            1 (n)", "depth            2", "largest 0,"})
    CHECK_HAS(tree, fact);
  const std::string table =
      horo_command({"inspect", scratch.write("m.csv", "x,y,labels\n1.5,2,a\n2.5,1,a\n0.5,7,b\n3.5,2,b\n")})
          .out;
  for (const char* fact : {"A table", "features         2 (x, y)", "classes          2 (a, b)"})
    CHECK_HAS(table, fact);
}

}  // namespace
}  // namespace horo::testing
