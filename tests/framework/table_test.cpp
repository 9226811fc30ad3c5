#include <numbers>
#include <sstream>

#include <zlib.h>

#include <horo/framework/io/arrays.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/metrics/classification.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

using namespace std::string_literals;

std::unique_ptr<TableDataset> load_table(const Scratch& scratch, const std::string& contents,
                                         const std::string& settings) {
  const std::string yaml =
      fmt::format("{{type: table, path: {}, {}}}", scratch.write("table", contents), settings);
  auto dataset = registry().make<DataKind>(registry().parse<DataKind>(yaml), DataContext{0, f64, true, {}});
  return std::unique_ptr<TableDataset>(dynamic_cast<TableDataset*>(dataset.release()));
}

Samples samples_in(const std::string& contents, const std::string& settings = "label: kind") {
  return load_table(Scratch(), contents, "scale: none, " + settings)->samples;
}

TEST_CASE("a table reads the same however it was saved") {
  const std::string saved = GENERATE(
      as<std::string>{}, "x,y,kind\n1.5,2,a b\n-3,40,c\n5,6,c\n",
      "x\ty\tkind\r\n1.5\t2\ta b\r\n-3\t40\tc\r\n5\t6\tc", "x,y,kind\r1.5,2,a b\r-3,40,c\r5,6,c\r",
      "\xEF\xBB\xBFX;Y;Kind\n1,5;2;a b\n-3;40;c\n5;6;c\n",
      "x   y  kind\n 1.5 2  \"a b\"\n-3  40  c\n5\t6 c\n",
      "\"x\",\"y\",\"kind\"\n\"1.5\",\"2\",\"a b\"\n\"-3\",\"4e1\",\"c\"\n+5, 6 , c\n",
      "# made by hand\n\nx,y,kind\n1.5,2,a b\n,,\n\n-3,40,c\n# more\n5,6,c\n\n",
      "My cells\nx,y,kind\n1.5,2,a b\n-3,40,c\n5,6,c\n",
      "My cells,,\n,,\nx,y,kind\n1.5,2,a b\n-3,40,c\n5,6,c\n", "x,y,kind,\n1.5,2,a b,\n-3,40,c,\n5,6,c,\n",
      ",x,y,kind\n0,1.5,2,a b\n1,-3,40,c\n2,5,6,c\n",
      "\"x\"\t\"y\"\t\"kind\"\n\"r1\"\t1.5\t2\t\"a b\"\n\"r2\"\t-3\t40\t\"c\"\n\"r3\"\t5\t6\t\"c\"\n",
      "sep=;\nkind;x;y\na b;1.5;2\nc;-3;40\nc;5;6\n");
  CAPTURE(saved);
  const Samples samples = samples_in(saved);
  CHECK(samples.features.to_vector() == std::vector<double>{1.5, 2, -3, 40, 5, 6});
  CHECK(samples.labels == std::vector<std::string>{"a b", "c", "c"});
}

TEST_CASE("the label column is named, numbered, guessed, or a file of its own") {
  const std::vector<std::string> labels{"7", "8", "7"};
  CHECK(samples_in("1,2,7\n3,4,8\n5,6,7\n", "label: 3").labels == labels);
  CHECK(samples_in("1,2,7.0\n3,4,8.000e+00\n5,6,7\n", "label: -1").labels == labels);
  CHECK(samples_in("0,1,2\n1,2,7\n3,4,8\n5,6,7\n", "label: -1").labels == labels);
  CHECK(samples_in("Class,x\n7,1\n8,2\n7,3\n", "").labels == labels);
  const Scratch scratch;
  for (const char* file :
       {"7\n8\n7\n", "label\n7\n8\n7\n", "0\t7\n1\t8\n2\t7\n", "row,label\n2,8\n3,7\n1,7\n"}) {
    CHECK(samples_in("1,2\n3,4\n5,6\n", "labels: " + scratch.write("labels", file)).labels == labels);
  }
  CHECK_REFUSED(samples_in("1,2\n3,4\n5,6\n", "labels: " + scratch.write("labels", "7\n8\n7\n7\n")),
                "received 4 labels");
  CHECK_REFUSED(samples_in("x,y\n1,2\n3,4\n", ""), "cannot tell which column holds the labels");
  CHECK_REFUSED(samples_in("x,kinds\n1,a\n3,b\n"), "Did you mean 'kinds'?");
}

TEST_CASE("columns of words name the rows or become categories") {
  const Samples samples =
      samples_in("cell,x,site,note,kind\n007a,1,north,,a\n5\" b,2,south,x,b\n\"c,\n\"\"d\",3,north,,a\n",
                 "label: kind, ignore: note");
  CHECK(samples.names == std::vector<std::string>{"007a", "5\" b", "c,\n\"d"});
  CHECK(samples.features.to_vector() == std::vector<double>{1, 1, 0, 2, 0, 1, 3, 1, 0});
}

TEST_CASE("a bad or ambiguous cell is reported by line and column") {
  // The runs of release 0.1.0 keep its rules.
  const std::string released = "label: kind, format: release_0.1";
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n3,,b\n", released),
                "table:3: column 2 ('y'): received an empty cell");
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n\n3,NaN,b\n", released),
                "table:4: column 2 ('y'): received 'NaN'");
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n3,4,\n", released),
                "table:3: column 3 ('kind'): received an empty cell");
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n\n3,inf,b\n"), "table:4: column 2 ('y'): received 'inf'");
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n1,2,a\n3,two,b\n"), "table:4: column 2 ('y'): received 'two'");
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n3,b\n4,5,a\n"), "table:3: received 2 cells, expected 3");

  CHECK_REFUSED(samples_in("x,y,kind\n1,2,\"a\n3,4,b\n"), "table:2: a quote opens here");
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n3,4,caf\xE9\n"), "table:3: received byte 0xE9, expected UTF-8");
  CHECK_REFUSED(samples_in("x;y;kind\n1,250;2;a\n3;4;b\n"), "data.decimal_comma");
  CHECK_REFUSED(samples_in("x,y,kind\n1,2,a\n#3,4,b\n"), "data.comments");
  CHECK_REFUSED(samples_in("1x,2,7\n3,4,8\n5,6,7\n", "label: 3"), "data.header");
  CHECK_REFUSED(samples_in("x,kind,kind\n1,a,a\n"), "columns 2 and 3 are both named 'kind'");
  CHECK_REFUSED(samples_in(""), "has no rows");
  CHECK_REFUSED(samples_in("x,kind\n"), "has a header and no rows");
}

TEST_CASE("gzip is read whatever the file is called, and a cut-off one is refused") {
  const Scratch scratch;
  const std::string path = scratch / "packed";
  gzFile file = gzopen(path.c_str(), "wb");
  gzputs(file, "x,kind\n1,a\n2,b\n");
  gzclose(file);
  CHECK(read_file(path) == "x,kind\n1,a\n2,b\n");
  CHECK_REFUSED(read_file(path, 5), "holds more than 5 bytes");
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 6);
  CHECK_REFUSED(read_file(path), "damaged or cut off");
}

Tensor array_in(const std::string& bytes) {
  const Scratch scratch;
  InputStream in(scratch.write("array", bytes));
  return read_array(in, read_array_header(in));
}

std::string npy_bytes(const std::string& header, const std::string& data) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST_CASE("NumPy and IDX arrays") {
  const Tensor big_endian = array_in(npy_bytes("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n",
                                               "\0\1\0\4\0\2\0\5\0\3\xFF\xFF"s));
  CHECK(big_endian.shape() == Shape{2, 3});
  CHECK(big_endian.to_vector() == std::vector<double>{1, 2, 3, 4, 5, -1});
  CHECK(array_in(npy_bytes("{'descr': '<f2', 'fortran_order': False, 'shape': (2,), }\n", "\0\x3E\0\xC0"s))
            .to_vector() == std::vector<double>{1.5, -2});
  CHECK_REFUSED(array_in(npy_bytes("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }\n", "x")),
                "expected integers, floats or booleans");
  CHECK_REFUSED(
      array_in(npy_bytes("{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999,), }\n", "1234")),
      "cut off");
  for (const std::string shape : {"(99999999999999, 0)", "(0, 3)", "()"}) {
    CHECK_REFUSED(array_in(npy_bytes("{'descr': '<f4', 'fortran_order': True, 'shape': " + shape + ", }\n",
                                     shape == "()" ? "1234" : "")),
                  "expected an array with rows");
  }

  const Tensor written = random_tensor({3, 2}, -1, 1, GENERATE(f32, f64));
  std::ostringstream out;
  write_npy(out, written);
  CHECK(array_in(out.str()).to_vector() == written.to_vector());

  const std::string idx = "\0\0\x08\3\0\0\0\2\0\0\0\1\0\0\0\2\1\2\3\xFF"s;
  CHECK(array_in(idx).shape() == Shape{2, 1, 2});
  CHECK(samples_in(idx, "label: 1").features.to_vector() == std::vector<double>{2, 255});
  CHECK_REFUSED(array_in(idx.substr(0, 18)), "cut off");
}

TEST_CASE("splits are seeded and stratified, and cover every row once") {
  std::vector<Index> groups(101, 0);
  std::fill_n(groups.begin(), 20, 1);
  groups.back() = 2;
  const auto split_with = [&](std::uint64_t seed, double validation) {
    Random random(seed);
    return split_rows(groups, validation, 0.2, random);
  };
  const Split split = split_with(0, 0.1);
  CHECK(split.test.size() == 20);
  CHECK(split.validation.size() == 10);
  CHECK(std::ranges::count_if(split.test, [](Index row) { return row < 20; }) == 4);
  CHECK(split.train.back() == 100);
  std::vector<Index> all = split.train;
  for (const auto* part : {&split.validation, &split.test}) all.insert(all.end(), part->begin(), part->end());
  std::ranges::sort(all);
  CHECK(all == indices(101));
  CHECK(split_with(0, 0.3).test == split.test);
  CHECK(split_with(1, 0.1).test != split.test);
}

TEST_CASE("scaling is fitted on the training rows alone") {
  const Tensor features({3, 3}, {1, 1e9, 0.1, 3, 1e9 + 20, 0.1, 1000, 1e9, 7});
  const std::vector<Index> train{0, 1};
  const double unit = std::numbers::sqrt2;
  CHECK_CLOSE(Scaler(features, train, Scaler::Method::standard, 2).apply(features, f32),
              Tensor({3, 3}, {-unit, -unit, 0, unit, unit, 0, 998 * unit, -unit, 0}), 1e-7);
  const Tensor shared =
      Scaler::load(Scaler(features, train, Scaler::Method::shared, 2).save()).apply(features.clone(), f64);
  CHECK_CLOSE(slice(shared, 0, 0, 1), Tensor({1, 3}, {-1, -10, 0}) * (2 / std::sqrt(101)), 1e-14);
}

TEST_CASE("a new file's columns are matched by name, or else by position") {
  const Scratch scratch;
  const auto dataset = load_table(scratch, "x,site,y,kind\n1,north,2,a\n3,south,4,b\n5,north,6,b\n",
                                  "label: kind, scale: none");
  const TableEncoding encoding = TableEncoding::load(dataset->encoding.save());
  const auto features_of = [&](const std::string& contents) {
    return encoding.schema.read(scratch.write("new", contents), {}, Labels::ignored, {}).features.to_vector();
  };
  for (const char* contents :
       {"Y;extra;site;x\n8;0;south;7\n", "7,south,8\n", "7,south,8,b\n", "x,site,y,kind\n7,south,8,\n"}) {
    CHECK(features_of(contents) == std::vector<double>{7, 8, 0, 1});
  }
  CHECK_REFUSED(features_of("x,site\n7,south\n"), "has no column 'y'");
  CHECK(features_of("x,site,y\n7,east,8\n") == std::vector<double>{7, 8, 0, 0});
  CHECK_REFUSED(features_of("7,8\n"), "received 2 columns");
}

TEST_CASE("written tables keep names and bits") {
  const std::vector<std::string> names{"plain", "tab\there", "\"quoted\"", " padded", "#hash", "two\nlines"};
  const Tensor values = random_tensor({6, 2});
  std::ostringstream out;
  TableWriter table(out);
  for (Index row = 0; row < 6; ++row) table.text(names[row]).numbers(values, row).end_row();
  const auto rows = cells_of(out.str());
  REQUIRE(rows.size() == 6);
  for (Index row = 0; row < 6; ++row) {
    CHECK(rows[row][0] == names[row]);
    CHECK(std::stod(rows[row][2]) == values.at(2 * row + 1));
  }
}

TEST_CASE("an archive keeps its bits, and damage is found") {
  const Scratch scratch;
  const std::string path = scratch / "archive";
  Archive archive;
  archive.put("a.narrow", random_tensor({3}, -1, 1, f32));
  archive.put("wide", random_tensor({2, 2}));
  archive.put_number("a.c", 0.1);
  archive.write(path);
  const Archive read = Archive::read(path);
  CHECK(read.tensor("wide").to_vector() == archive.tensor("wide").to_vector());
  CHECK(read.under("a.").tensor("narrow").to_vector() == archive.tensor("a.narrow").to_vector());
  CHECK(read.number("a.c") == 0.1);
  CHECK_REFUSED(read.load("wide", Tensor::zeros({4}, f64)), "'wide' is float64 [2, 2], expected float64 [4]");

  std::string bytes = read_file(path);
  for (const std::size_t size : {std::size_t{0}, std::size_t{20}, bytes.size() - 1}) {
    CHECK_REFUSED(Archive::read(scratch.write("cut", bytes.substr(0, size))), "damaged or cut off");
  }
  bytes.back() ^= 1;
  CHECK_REFUSED(Archive::read(scratch.write("altered", bytes)), "do not match the digest");
}

TEST_CASE("classification metrics match a case worked by hand") {
  const Tensor logits = log(Tensor({4, 3}, {.5, .25, .25, .5, .25, .25, .25, .5, .25, .25, .5, .25}));
  const Metrics metrics = classification_metrics(logits, std::vector<Index>{0, 1, 1, 1});
  CHECK(metrics.at("accuracy") == 0.75);
  CHECK(std::abs(metrics.at("macro_f1") - (2.0 / 3 + 4.0 / 5) / 2) < 1e-15);
  CHECK(std::abs(metrics.at("loss") - 1.25 * std::log(2)) < 1e-15);
  CHECK_THROWS_AS(classification_metrics(logits * NAN, std::vector<Index>{0, 1, 1, 1}), NumericalError);
}

TEST_CASE("what NumPy and pandas write around a table is understood") {
  const std::vector<double> numbers{1, 2, 3, 4, 5, 6};
  CHECK(samples_in("# x,y,kind\n1,2,7\n3,4,8\n5,6,7\n").features.to_vector() == numbers);
  CHECK(samples_in("% fat,y,kind\n1,2,7\n3,4,8\n5,6,7\n", "label: kind, header: true").features.to_vector() ==
        numbers);
  CHECK(samples_in(",Unnamed: 0,x,y,kind\n0,0,1,2,7\n1,1,3,4,8\n2,2,5,6,7\n").features.to_vector() ==
        numbers);
  CHECK_REFUSED(samples_in("id,x,kind\na,2,7\n# 3,4,8\nb,6,7\n"), "may be a comment or a row");
  CHECK(samples_in("age,kind\n10-19,a\n20-29,b\n10-19,a\n", "label: kind, categories: [age]")
            .features.width() == 2);
  const Scratch scratch;
  for (const char* file : {",0\n0,7\n1,8\n2,7\n", "0\n7\n8\n7\n"}) {
    CHECK(samples_in("1,2\n3,4\n5,6\n", "labels: " + scratch.write("labels", file)).labels ==
          std::vector<std::string>{"7", "8", "7"});
  }
  CHECK_REFUSED(samples_in("400,500\n3,4\n5,6\n", "labels: " + scratch.write("labels", "kind\n7\n8\n")),
                "looks like a header");
}

TEST_CASE("new rows are never matched to the wrong columns") {
  const Scratch scratch;
  const TableEncoding encoding =
      load_table(scratch, "400,500,kind\n1,2,a\n3,4,b\n5,6,a\n", "label: kind, scale: none")->encoding;
  const auto read = [&](const std::string& contents) {
    const Options data =
        registry().parse<DataKind>(fmt::format("{{type: table, path: {}}}", scratch.write("new", contents)));
    return encoding.read(data, Labels::ignored, {}).features.to_vector();
  };
  CHECK(read("500,400\n2,1\n") == std::vector<double>{1, 2});
  CHECK(read("1,2,a\n3,4,b\n") == std::vector<double>{1, 2, 3, 4});
  CHECK_REFUSED(read("0,1.5,2\n1,3,4\n"), "where the training file has its labels");
  CHECK_REFUSED(read("1,2\n3,1e40\n"), "row 2, '500'");
}

}  // namespace
}  // namespace horo::testing
