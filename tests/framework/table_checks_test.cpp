#include "support/testing.hpp"

namespace horo::testing {
namespace {

// A table of two columns of noise and one that `cell` makes, with the classes in two halves.
std::string table_with_column(const std::function<std::string(int row)>& cell, int rows = 300) {
  Random random(1);
  std::string text = "a,b,odd,label\n";
  for (int row = 0; row < rows; ++row)
    text += fmt::format("{},{},{},k{}\n", random.normal(), random.normal(), cell(row), 2 * row / rows);
  return text;
}

std::string noise_in(int row) { return fmt::to_string(Random(row).normal()); }

struct CheckedTable {
  explicit CheckedTable(const std::string& text, const std::vector<std::string>& settings = {})
      : data(registry().make<DataKind>(
            data_settings("table", scratch.write("table.csv", text), settings, registry()), context)) {}
  const TableDataset& table() const { return dynamic_cast<const TableDataset&>(*data); }
  Samples read(const std::string& text) const {
    return table().encoding.read(data_settings("table", scratch.write("new.csv", text), {}, registry()),
                                 Labels::ignored, context);
  }

  Scratch scratch;
  std::string warnings;
  DataContext context{.needs_labels = true,
                      .log = {.warn = [this](const std::string& warning) { warnings += warning + '\n'; }}};
  std::unique_ptr<Dataset> data;
};

std::string warnings_with(const std::function<std::string(int row)>& cell) {
  return CheckedTable(table_with_column(cell)).warnings;
}

TEST_CASE("columns that would mislead are warned of, and sound ones are not") {
  CHECK(warnings_with(noise_in).empty());
  CHECK(warnings_with([](int row) { return std::to_string(row * 37 % 1200); }).empty());
  CHECK_HAS(warnings_with([](int row) { return row == 7 ? "-9999" : noise_in(row); }),
            "-9999 in 'odd' (first in row 8)");
  CHECK_HAS(warnings_with([](int row) { return row % 3 == 0 ? "0.3" : "0.30000004"; }),
            "constant but for rounding");
  CHECK_HAS(warnings_with([](int row) { return std::to_string(1000 + 3 * row + row % 2); }),
            "'odd' counts the rows or rises");
  CHECK_HAS(warnings_with([](int row) { return row < 150 ? "ash" : "elm"; }),
            "the labels can be read off 'odd'");
  CHECK_HAS(
      warnings_with([](int row) { return fmt::to_string(std::floor(row / 150.0) + Random(row).uniform()); }),
      "the labels can be read off 'odd'");
  CHECK_HAS(warnings_with([](int row) { return row % 5 == 0 ? "test" : "train"; }),
            "seems to split the rows");
  CHECK_HAS(warnings_with([](int row) { return row % 5 < 3 ? "<5" : std::to_string(row % 20); }),
            "beside words such as '<5'");
  CHECK_HAS(CheckedTable(table_with_column(noise_in, 50)).warnings, "rest on 10 rows");
}

TEST_CASE("test rows that repeat training rows are counted") {
  const std::string text = table_with_column(noise_in);
  const Scratch scratch;
  const std::string test_file = "data.test_path=" + scratch.write("test.csv", text);
  CHECK_HAS(CheckedTable(text, {test_file, "data.validation=0"}).warnings,
            "300 of the 300 test rows repeat a training row");
  CHECK_HAS(
      CheckedTable(text + text.substr(text.find('\n') + 1), {"data.test=0", "data.validation=0"}).warnings,
      "300 of the 600 rows repeat another");
}

TEST_CASE("new rows keep their ids, and are warned of far outside the training range") {
  CheckedTable trained(table_with_column(noise_in));
  CHECK(trained.read("id,a,b,odd\nP7,0,1,4\n").names == std::vector<std::string>{"P7"});
  CHECK(trained.warnings.empty());
  trained.read("a,b,odd\n0,1,1\n0,100,1\n");
  CHECK_HAS(trained.warnings,
            "1 row lies far outside the training range, where the model's answers mean little: row 2 has 100 "
            "in 'b'");
}

TEST_CASE("labels with ids are matched by id") {
  std::string rows = "x,patient\n";
  std::string labels;
  std::vector<std::string> expected;
  for (int row = 0; row < 20; ++row) {
    rows += fmt::format("{},{}\n", noise_in(row), 20 - row);
    labels += fmt::format("{},k{}\n", row + 1, (row + 1) % 3);
    expected.push_back(fmt::format("k{}", (20 - row) % 3));
  }
  const Scratch scratch;
  const std::string headed = "data.labels=" + scratch.write("headed.csv", "patient,kind\n99,k0\n" + labels);
  CHECK(CheckedTable(rows, {headed}).table().samples.labels == expected);
  CHECK(CheckedTable(rows, {headed, "data.ignore=patient", "data.label=kind"}).table().samples.labels ==
        expected);
  CHECK_REFUSED(CheckedTable(rows, {"data.labels=" + scratch.write("bare.csv", labels)}), "set data.names");

  std::string after_index = ",patient,kind\n";
  std::string after_labels = "label,patient\n";
  for (int row = 0; row < 20; ++row) {
    after_index += fmt::format("{},{},k{}\n", row + 1, (row + 7) % 20 + 1, ((row + 7) % 20 + 1) % 3);
    after_labels += fmt::format("k{},{}\n", (row + 1) % 3, row + 1);
  }
  for (const std::string& text : {after_index, after_labels})
    CHECK(CheckedTable(rows, {"data.labels=" + scratch.write("other.csv", text)}).table().samples.labels ==
          expected);
  CHECK_REFUSED(CheckedTable(rows + "0.5,77\n", {headed}), "no label for row '77'");
}

TEST_CASE("a header of years is no sample, and a transposed table has its samples in columns") {
  std::string text = "kind,2001,2002,2003\n";
  for (int row = 0; row < 8; ++row)
    text += fmt::format("k{},{},{},{}\n", row % 2, noise_in(row), noise_in(row + 9), noise_in(row + 20));
  CHECK(CheckedTable(text).table().encoding.schema.feature_names() ==
        std::vector<std::string>{"2001", "2002", "2003"});

  const Scratch scratch;
  const CheckedTable cells("\"c1\" \"c2\" \"c3\"\n\"g1\" 1 2 3\n\"g2\" 4 5 6\n",
                           {"data.transpose=true", "data.scale=none",
                            "data.labels=" + scratch.write("labels", "c3,x\nc1,y\nc2,x\n")});
  CHECK(cells.table().samples.features.to_vector() == std::vector<double>{1, 4, 2, 5, 3, 6});
  CHECK(cells.table().samples.labels == std::vector<std::string>{"y", "x", "x"});
}

TEST_CASE("Matrix Market is read in each layout, and a damaged file is refused") {
  const auto values_of = [](const std::string& text) {
    const Scratch scratch;
    const auto data =
        registry().make<DataKind>(data_settings("table", scratch.write("m", "%%MatrixMarket matrix " + text),
                                                {"data.scale=none"}, registry()),
                                  DataContext{.log = {}, .takes_sparse_rows = true});
    const Samples& samples = dynamic_cast<const TableDataset&>(*data).samples;
    CHECK(!samples.features.defined());
    return samples.matrix().gather(indices(samples.rows())).to_vector();
  };
  CHECK(values_of("coordinate integer general\n% note\n3 2 4\n3 1 5\n1 2 1\n2 1 7\n1 2 2\n") ==
        std::vector<double>{0, 3, 7, 0, 5, 0});
  CHECK(values_of("array real general\n2 2\n1\n2\n3\n4\n") == std::vector<double>{1, 3, 2, 4});
  CHECK(values_of("array real symmetric\n2 2\n1\n2\n3\n") == std::vector<double>{1, 2, 2, 3});
  CHECK(values_of("array real skew-symmetric\n2 2\n2\n") == std::vector<double>{0, -2, 2, 0});
  CHECK_REFUSED(values_of("coordinate real general\n2 2 2\n1 1 1\n"), "ends after 1 entry");
  CHECK_REFUSED(values_of("coordinate real general\n2 2 1\n1 1 1\n2 2 1\n"),
                "m:4: received '2 2 1', expected no more");
  CHECK_REFUSED(values_of("coordinate real general\n2 2 1\n3 1 1\n"),
                "m:3: received 3, expected a whole number from 1 to 2");
  CHECK_REFUSED(values_of("coordinate complex general\n"), "real, integer or pattern");
  CHECK_REFUSED(values_of("coordinate real general\n2000000000 2 1\n1 1 1\n"), "which is the limit");
}

}  // namespace
}  // namespace horo::testing
